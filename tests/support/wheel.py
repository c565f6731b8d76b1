"""The project as its users get it: a wheel, installed outside the checkout. The fixture is `installed`."""

import fcntl
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Installation:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "bin" / "python"

    @property
    def grader(self) -> Path:
        return self.folder / "bin" / "grader"

    def run(self, *arguments, cwd, **options) -> subprocess.CompletedProcess[str]:
        """Runs the installed `grader` command."""
        command = [self.grader, *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600, **options)


def uv(*arguments):
    """uv, since it makes an environment in a second or two."""
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], cwd="/", check=True)


def install(wheel: Path, folder: Path, python=sys.executable, *options) -> Installation:
    """Installs the wheel and what it says it needs into `folder`, made a virtual environment if it is new."""
    installation = Installation(folder)
    if not installation.python.exists():
        uv("venv", "--python", python, folder)
    locked = ("--constraints", ROOT / "requirements.lock")
    uv("pip", "install", "--python", installation.python, *locked, *options, wheel)
    return installation


def _once(tmp_path_factory, name, make) -> Path:
    """A folder that `make` has filled, shared by all of xdist's processes."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    with open(shared / f"{name}.lock", "a+") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if lock.seek(0, os.SEEK_END) == 0:
            make(shared / name)
            lock.write("made")
    return shared / name


def built_wheel(tmp_path_factory) -> Path:
    def build(folder):
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
        subprocess.run(command, cwd=ROOT, check=True)

    (wheel,) = _once(tmp_path_factory, "wheel", build).glob("*.whl")
    return wheel


@pytest.fixture(scope="session")
def installed(tmp_path_factory) -> Installation:
    """The wheel in a virtual environment of its own. It is shared: change nothing in it."""
    wheel = built_wheel(tmp_path_factory)

    def make(folder):
        install(wheel, folder, sys.executable, "--compile-bytecode")

    return Installation(_once(tmp_path_factory, "installed", make))
