"""A proxy on loopback that stands between a real browser and a real server, and goes wrong on demand."""

import re
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

PAGES = {
    "bad gateway": (502, b"<html><h1>502 Bad Gateway</h1></html>"),
    "firewall": (403, b"<html>Blocked</html>"),
    "captive portal": (200, b"<html>Accept the terms to use this network</html>"),
}
FAULTS = [*PAGES, "drop request", "drop reply", "cut body", "stall", "stall body"]


class Network:
    """`fail` sets what happens to the requests, such as "POST /api/v1/submissions", that match a pattern."""

    def __init__(self, upstream):
        self.upstream, self.url = upstream, None
        self.requests = []
        self._rule = lambda request: None
        self._healed = threading.Event()

    def fail(self, fault, pattern="", times=None):
        """`fault` is one of FAULTS, or a function that picks one or None for each request."""
        left = iter(range(times or 10**9))

        def rule(request):
            if re.search(pattern, request) and next(left, None) is not None:
                return fault() if callable(fault) else fault

        self._rule = rule

    def heal(self):
        """Stalled requests are dropped."""
        self._rule = lambda request: None
        stalled, self._healed = self._healed, threading.Event()
        stalled.set()

    def count(self, pattern):
        return sum(bool(re.search(pattern, request)) for request in self.requests)

    def relay(self, handler):
        request, healed = f"{handler.command} {handler.path}", self._healed
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        self.requests.append(request)
        fault = self._rule(request)
        if fault == "stall":
            healed.wait()
        if fault in ("stall", "drop request"):
            return
        if fault in PAGES:
            status, content = PAGES[fault]
            headers = [("Content-Type", "text/html")]
        else:
            status, headers, content = self._forward(handler, body)
        if fault == "drop reply":
            return
        handler.send_response_only(status)
        for name, value in [*headers, ("Content-Length", len(content))]:
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(content[: len(content) // 2] if fault in ("cut body", "stall body") else content)
        if fault == "stall body":
            healed.wait()

    def _forward(self, handler, body):
        connection = HTTPConnection(urlsplit(self.upstream).netloc)
        try:
            connection.request(handler.command, handler.path, body or None, dict(handler.headers))
            answer = connection.getresponse()
            headers = [each for each in answer.getheaders() if each[0].lower() != "content-length"]
            return answer.status, headers, answer.read()
        except (OSError, HTTPException):
            return 502, [("Content-Type", "text/html")], PAGES["bad gateway"][1]
        finally:
            connection.close()


@contextmanager
def unreliable_network(upstream):
    """Yields a Network, whose `url` ends in a slash. Each request has a connection of its own."""
    network = Network(upstream)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(ConnectionError):  # the browser gave up
                network.relay(self)

        do_POST = do_PUT = do_GET

    class Proxy(ThreadingHTTPServer):
        request_queue_size = 128

    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        network.url = f"http://127.0.0.1:{proxy.server_port}/"
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield network
        finally:
            network.heal()
            proxy.shutdown()
