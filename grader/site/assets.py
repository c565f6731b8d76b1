"""The files that are the same for every course: the built front end and the Python runtime."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from grader.runtimes.browser import bundle
from grader.site.completions import numpy_names
from grader.site.resource import IMMUTABLE, Resource, json_resource, resource

APP = Path(__file__).resolve().parents[1] / "static" / "app"
TEMPLATES = Path(__file__).with_name("templates")
SHARED = ("icon.svg", "theme.css", "theme.js")
"""At fixed addresses, for the classroom's pages too."""


@dataclass(frozen=True)
class Entry:
    """What a page loads, as paths from the site's root."""

    script: str
    imports: list[str]
    styles: list[str]


@cache
def _manifest() -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((APP / "manifest.json").read_bytes())
    except FileNotFoundError:
        raise RuntimeError("The pages have not been built. Run `make setup`.") from None
    return manifest


def entry(page: str) -> Entry:
    chunks = _manifest()
    names = [f"src/pages/{page}.tsx"]
    for name in names:  # Grows as it is walked, until it holds every static import.
        names += [other for other in chunks[name].get("imports", ()) if other not in names]
    script, *imports = (f"app/{chunks[name]['file']}" for name in names)
    styles = [f"app/{style}" for name in reversed(names) for style in chunks[name].get("css", ())]
    return Entry(script, imports, styles)


@cache
def assets() -> dict[str, Resource]:
    """Every such file by its path in the site, held in memory: all but a few are named by content."""
    worker = APP / _manifest()["src/offline/worker.ts"]["file"]
    files = {name: resource(name, (TEMPLATES / name).read_bytes()) for name in SHARED}
    files["numpy.json"] = json_resource(numpy_names())
    # A service worker controls only the folder that it is served from, under a name that never changes.
    files["sw.js"] = resource("sw.js", worker.read_bytes())
    for path in sorted(APP.iterdir()):
        if path not in (worker, APP / "manifest.json"):
            files[f"app/{path.name}"] = resource(path.name, path.read_bytes(), IMMUTABLE)
    for name, content in bundle.runtime_files().items():
        body = content.read_bytes() if isinstance(content, Path) else content
        files[f"runtime/{name}"] = resource(name, body, IMMUTABLE)
    return files
