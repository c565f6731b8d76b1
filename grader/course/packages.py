"""Finds the installed packages that a problem names, with all that they depend on."""

import importlib.util
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_ALWAYS_THERE = "numpy"
_COMPILED = (".so", ".pyd", ".dylib", ".dll")
_INSTALLED_AS = {"sklearn": "scikit-learn", "skimage": "scikit-image", "cv2": "opencv-python-headless"}
_INSTALLED_AS |= {"PIL": "pillow", "yaml": "pyyaml", "bs4": "beautifulsoup4", "dateutil": "python-dateutil"}
"""Well-known modules whose own names would install something else."""


class MissingPackage(Exception):
    """The text gives the command that installs it."""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    modules: tuple[str, ...]
    """The top-level names under which it is imported."""
    paths: tuple[Path, ...]
    """Its top-level files and folders, its metadata included."""
    pytest_plugins: tuple[str, ...]
    is_compiled: bool
    is_named: bool
    """Whether the problem names it, rather than another package."""


@cache
def find_packages(names: tuple[str, ...]) -> tuple[Package, ...]:
    """A name is a distribution's or its module's. NumPy is left out, as every problem has it."""
    named = [(_distribution(name), "") for name in names if name not in sys.stdlib_module_names]
    found: dict[str, Package] = {}
    seen: set[tuple[str, str]] = set()
    queue = named[:]
    for distribution, extra in queue:
        key = canonicalize_name(distribution.name)
        if key == _ALWAYS_THERE or (key, extra) in seen:
            continue
        seen.add((key, extra))
        if key not in found:
            found[key] = _describe(distribution, is_named=(distribution, extra) in named)
        for needed in map(Requirement, distribution.requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                queue += [(_distribution(needed.name), wanted) for wanted in ("", *needed.extras)]
    return tuple(found.values())


def _distribution(name: str) -> metadata.Distribution:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        for owner in metadata.packages_distributions().get(name, ()):
            return metadata.distribution(owner)
    command = shlex.join([sys.executable, "-m", "pip", "install", _INSTALLED_AS.get(name, name)])
    raise MissingPackage(f"the package '{name}' is not installed; install it with: {command}")


def _describe(distribution: metadata.Distribution, *, is_named: bool) -> Package:
    files = [file for file in distribution.files or () if file.parts[0] not in ("..", "__pycache__")]
    paths = {Path(str(distribution.locate_file(top))) for top in {file.parts[0] for file in files}}
    modules = {
        file.parts[0].partition(".")[0]
        for file in files
        if file.suffix in (".py", *_COMPILED) and (len(file.parts) == 1 or file.parts[0].isidentifier())
    }
    # An editable install, or a system's, lists none of its modules' files.
    modules = {name for name in modules if name.isidentifier() and not name.startswith("__editable__")}
    if not modules:
        listed = distribution.read_text("top_level.txt") or distribution.name.lower().replace("-", "_")
        modules = {name for name in listed.split() if name.isidentifier()}
        paths |= {path for name in modules for path in _locations(name)}
    plugins = distribution.entry_points.select(group="pytest11")
    return Package(
        name=distribution.name,
        version=distribution.version,
        modules=tuple(sorted(modules)),
        paths=tuple(sorted(path for path in paths if path.exists() and path.suffix != ".pth")),
        pytest_plugins=tuple(plugin.module for plugin in plugins),
        is_compiled=any(file.suffix in _COMPILED for file in files or _files_in(paths)),
        is_named=is_named,
    )


def _locations(module: str) -> list[Path]:
    spec = importlib.util.find_spec(module)
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return [Path(place) for place in places if place]


def _files_in(paths: set[Path]) -> Iterator[Path]:
    for path in paths:
        yield from path.rglob("*") if path.is_dir() else [path]
