"""The browser's runtime as a site serves it: the built files, and our own Python as it is installed."""

import json
from functools import cache
from pathlib import Path

from grader.runtimes.browser.bundle_format import BUILT_LIST, SITE_PACKAGES, archive, content_name, packed

PACKAGE = Path(__file__).resolve().parents[2]
BUILT = PACKAGE / "static" / "runtime"
NODE_RUNNER = "node.mjs"
SOURCES = (
    "__init__.py",
    "judge/**/*.py",
    "labs/__init__.py",
    "labs/run*.py",
    "runtimes/__init__.py",
    "runtimes/browser/__init__.py",
    "runtimes/browser/worker/**/*.py",
    "runtimes/runaway_memory.py",
    "testing.py",
)
"""The modules that run in the worker."""


class RuntimeUnavailable(RuntimeError):
    """Pyodide cannot be run here. The text says what to do."""


def runtime_files() -> dict[str, Path | bytes]:
    """Every file by its name, which changes with its content. They are served from one folder."""
    return _bundle()[1]


def manifest_name() -> str:
    """The one file that a page has to be told of."""
    return _bundle()[0]


def notices_name() -> str:
    """The file with the licences of the third-party code in a site."""
    return next(name for name in runtime_files() if name.startswith("notices-"))


@cache
def _bundle() -> tuple[str, dict[str, Path | bytes]]:
    try:
        manifest = json.loads((BUILT / BUILT_LIST).read_bytes())
    except FileNotFoundError:
        raise RuntimeUnavailable("The browser's runtime has not been built. Run `make setup`.") from None
    built = [*(manifest[part] for part in ("notices", "frame", "script", "wasm")), *manifest["archives"]]
    sources = {
        f"{SITE_PACKAGES}/{path.relative_to(PACKAGE.parent).as_posix()}": path.read_bytes()
        for pattern in SOURCES
        for path in PACKAGE.glob(pattern)
    }
    ours, content = packed("grader", archive(sources))
    manifest["archives"].append(ours)
    manifest["bytes"] += len(content)
    text = json.dumps(manifest).encode()
    name = content_name("manifest", text, ".json")
    return name, {**{file: BUILT / file for file in built}, ours: content, name: text}
