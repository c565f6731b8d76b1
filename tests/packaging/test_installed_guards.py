"""The sandbox's guard tests, run against an installed wheel, where the answers lie in site-packages."""

import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.wheel import ROOT, built_wheel, install, installed  # noqa: F401

pytestmark = pytest.mark.slow

GUARDS = ROOT / "tests" / "sandbox" / "test_guards.py"
BASE_PYTHON = Path(sys.executable).resolve()


def ask(python, expression, **options):
    command = [python, "-I", "-c", f"import os, sys; print({expression})"]
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", check=True, **options)
    return done.stdout.strip()


def run_guards(installation, folder, **user):
    package = ask(installation.python, "__import__('grader').__file__", **user)
    assert package.startswith(str(installation.folder))
    shutil.copy(GUARDS, folder)
    command = [installation.python, "-m", "pytest", "--quiet", "--basetemp", folder / "temp", GUARDS.name]
    environment = {"PATH": os.defpath, "HOME": str(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, **user)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "skipped" not in done.stdout


def test_in_a_virtual_environment(installed, tmp_path):  # noqa: F811
    run_guards(installed, tmp_path)


def test_without_a_virtual_environment(tmp_path_factory, tmp_path):
    """In a copy of this Python, so that the machine's own is left as it is."""
    prefix, library = tmp_path / "python", Path(sysconfig.get_path("stdlib"))
    unwanted = shutil.ignore_patterns(
        "site-packages", "test", "config-*", "*.opt-?.pyc", "EXTERNALLY-MANAGED"
    )
    shutil.copytree(library, prefix / library.parent.name / library.name, ignore=unwanted, symlinks=True)
    (prefix / "bin").mkdir()
    shutil.copy(BASE_PYTHON, prefix / "bin" / "python")
    for shared in library.parent.glob("libpython*.so*"):
        shutil.copy(shared, prefix / library.parent.name)
    # Checked before anything is installed.
    assert ask(prefix / "bin" / "python", "sys.prefix, sys.base_prefix") == f"{prefix} {prefix}"
    (tmp_path / "work").mkdir()
    run_guards(install(built_wheel(tmp_path_factory), prefix), tmp_path / "work")


def python_for(user):
    """Root's own Python may lie in a folder that others cannot enter."""
    for python in (BASE_PYTHON, Path("/usr/bin/python3")):
        try:
            if ask(python, "sys.version_info >= (3, 11)", **user) == "True":
                return python
        except (OSError, subprocess.CalledProcessError):
            continue
    pytest.fail("This test needs a Python, 3.11 or later, that users other than root can run.")


def test_as_a_user_who_is_not_root(tmp_path_factory):
    account = pwd.getpwnam("nobody")
    root = os.geteuid() == 0
    user = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []} if root else {}
    # Only their owner may enter pytest's own temporary folders.
    with TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        installation = install(built_wheel(tmp_path_factory), folder / "environment", python_for(user))
        (folder / "work").mkdir()
        if root:
            os.chown(folder / "work", account.pw_uid, account.pw_gid)
        assert ask(installation.python, "os.geteuid()", **user) != "0"
        run_guards(installation, folder / "work", **user)
