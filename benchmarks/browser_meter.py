"""Counts the bytes that a server sends. A page cannot: it does not see its service worker's downloads."""

import select
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


@contextmanager
def metered(origin: str) -> Iterator[tuple[str, list[int]]]:
    """Relays to a server on loopback. Yields the origin to use instead, and the sizes of what has come."""
    sizes: list[int] = []

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            address = ("127.0.0.1", urlsplit(origin).port)
            with socket.create_connection(address) as server, suppress(ConnectionError):
                while True:
                    source = select.select([self.request, server], [], [])[0][0]
                    if not (chunk := source.recv(1 << 16)):
                        return
                    if source is server:
                        sizes.append(len(chunk))
                    (self.request if source is server else server).sendall(chunk)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_address[1]}", sizes
        finally:
            relay.shutdown()
