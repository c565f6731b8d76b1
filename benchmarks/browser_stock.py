"""The browser's baseline: a stock Pyodide page that calls `pytest.main`.

Pyodide is as npm ships it and the wheels are as they are published, at the versions that we use. The page
gets every advantage that a careful user could give it: a host that compresses and lets everything be cached,
downloads that overlap the start, no plugins, and no more examples than the judge runs.
"""

import gzip
import json
import mimetypes
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.baseline import _PROFILE
from grader.course import Problem
from grader.runtimes.browser.bundle import PACKAGE
from scripts.packages import PYODIDE, STDLIB, download

_PAGE = """<!doctype html>
<link rel="icon" href="data:,">
<script type="module">
import { loadPyodide } from "./pyodide.mjs";
const started = (async () => {
  const [pyodide, files] = await Promise.all([
    loadPyodide({ packages: WHEELS.map((name) => new URL(name, location).href), stdout() {} }),
    fetch("files.json").then((response) => response.json()),
  ]);
  for (const [path, source] of Object.entries(files)) {
    pyodide.FS.mkdirTree(pyodide.PATH.dirname(`/home/pyodide/${path}`));
    pyodide.FS.writeFile(`/home/pyodide/${path}`, source);
  }
  return pyodide.pyimport("runner");
})();
window.grade = async (folder, code) => {
  const asked = performance.now();
  const passed = (await started).grade(folder, code);
  return { passed, asked, answered: performance.now() };
};
</script>
"""
_RUNNER = f"""
import types
import pytest
{_PROFILE}
OPTIONS = "-q --capture=sys --disable-plugin-autoload -pno:faulthandler -pno:cacheprovider".split()

def grade(folder, code):
    module = types.ModuleType("solution")
    exec(code, vars(module))

    class Plugin:
        @pytest.fixture(scope="session")
        def solution(self):
            return module

    return pytest.main([*OPTIONS, folder], [Plugin()]) == 0
"""


def package_of(problem: Problem) -> str:
    return problem.slug.replace("-", "_")


def _files(problems: Iterable[Problem], scratch: Path) -> dict[str, bytes]:
    wheels = sorted(download("browser.lock", scratch).iterdir())
    names = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", STDLIB)
    checks = [PACKAGE / "__init__.py", PACKAGE / "testing.py", *PACKAGE.glob("judge/**/*.py")]
    sources = {path.relative_to(PACKAGE.parent).as_posix(): path.read_text("utf-8") for path in checks}
    sources |= {"runner.py": _RUNNER, "pytest.ini": "[pytest]\nmarkers = points\n"}
    for problem in problems:
        sources[f"{package_of(problem)}/__init__.py"] = ""
        sources[f"{package_of(problem)}/test_hidden.py"] = problem.tests["test_hidden.py"]
        sources |= {name: content.decode() for name, content in problem.provided.items()}
    return {
        **{path.name: path.read_bytes() for path in [*wheels, *(PYODIDE / name for name in names)]},
        "files.json": json.dumps(sources).encode(),
        "index.html": _PAGE.replace("WHEELS", json.dumps([wheel.name for wheel in wheels])).encode(),
    }


@contextmanager
def stock_page(problems: Iterable[Problem], scratch: Path) -> Iterator[str]:
    """Serves the page on loopback, and yields its origin. The page is /index.html."""
    bodies = {f"/{name}": gzip.compress(body, 6) for name, body in _files(problems, scratch).items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(self.path)[0] or "application/zip")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(bodies[self.path])))
            self.send_header("Cache-Control", "public, max-age=31536000, immutable")
            self.end_headers()
            self.wfile.write(bodies[self.path])

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
