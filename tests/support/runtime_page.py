"""A bare page that holds the `Python` class, on a plain file host under a sub-path."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from grader.runtimes.browser.bundle import manifest_name, runtime_files
from scripts.runtime import SOURCE, bundle_script

PAGE = """<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<link rel="icon" href="page.js">
<script type="module" src="page.js"></script>
"""
SCRIPT = """import { Python, Stopped } from "./python.js";
window.states = [];
window.Stopped = Stopped;
window.python = new Python(new URL("runtime/%s", location), (state) => states.push(state));
"""


def write_runtime_page(folder):
    (folder / "runtime").mkdir(parents=True)
    for name, content in runtime_files().items():
        body = content.read_bytes() if isinstance(content, Path) else content
        (folder / "runtime" / name).write_bytes(body)
    (folder / "index.html").write_text(PAGE)
    (folder / "page.js").write_text(SCRIPT % manifest_name())
    (folder / "python.js").write_bytes(bundle_script(SOURCE / "index.ts"))


class RuntimePage:
    """Drives the page's `Python`."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)

    def grade(self, payload, code):
        """The Report. `results` then holds those that arrived on the way."""
        report, self.results = self.page.evaluate(
            """async ([payload, code]) => {
                const results = [];
                return [await python.grade(payload, code, (result) => results.push(result)), results];
            }""",
            [payload, code],
        )
        return report

    def scratch(self, code, snippet=""):
        return self.page.evaluate(
            """async ([code, snippet]) => {
                let output = "";
                await python.scratch(code, snippet, (text) => (output += text));
                return output;
            }""",
            [code, snippet],
        )

    def states(self):
        return self.page.evaluate("states")


@contextmanager
def file_host(folder):
    """Serves a folder on loopback. Yields its address, and the list of paths asked for so far."""
    requested = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requested.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", requested
        finally:
            server.shutdown()
