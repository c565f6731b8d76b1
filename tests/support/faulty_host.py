"""A plain file host on loopback whose answers can be made to fail, as on a bad network."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class FaultyHost:
    def __init__(self):
        self.url = ""
        self.requested = []
        """Every path, as its request arrives."""
        self._faults = {}

    def fail(self, part, *faults):
        """The next requests whose path holds `part` meet these faults, one each. Later ones succeed."""
        self._faults[part] = list(faults)

    def count(self, part):
        return sum(part in path for path in self.requested)

    def receive(self, path):
        """Records a request, and gives its fault or None."""
        self.requested.append(path)
        return next(
            (left.pop(0) for part, left in self._faults.copy().items() if part in path and left), None
        )


def drop(request):
    """Closes the connection with no answer."""


def status(code):
    return lambda request: request.send_error(code)


def replaced(body):
    """Answers with other content, as a captive portal does."""
    return lambda request: _send(request, len(body), body)


def cut(request):
    """Closes the connection halfway through the file."""
    body = _content(request)
    _send(request, len(body), body[: len(body) // 2])


def stall(request):
    """Never answers."""
    request.rfile.read()


def stall_halfway(request):
    cut(request)
    stall(request)


def in_pieces(count, permits):
    """Sends one piece of the file each time that the semaphore `permits` is released."""

    def answer(request):
        body = _content(request)
        size = len(body) // count + 1
        _send(request, len(body), b"")
        for start in range(0, len(body), size):
            permits.acquire()
            request.wfile.write(body[start : start + size])

    return answer


def _content(request):
    return Path(request.translate_path(request.path)).read_bytes()


def _send(request, length, body):
    request.send_response(200)
    request.send_header("Content-Type", request.guess_type(request.path))
    request.send_header("Content-Length", str(length))
    request.end_headers()
    request.wfile.write(body)


@contextmanager
def faulty_host(folder):
    host = FaultyHost()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            answer = host.receive(self.path) or SimpleHTTPRequestHandler.do_GET
            with suppress(ConnectionError):
                answer(self)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host.url = f"http://127.0.0.1:{server.server_port}/"
        try:
            yield host
        finally:
            server.shutdown()
