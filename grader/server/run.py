"""Runs the web server, or a worker, until it is told to stop."""

import gc
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import uvicorn
from prometheus_client import start_http_server

from grader.runtimes.native.pool import JudgePool, SandboxUnavailable
from grader.server.errors import Refusal
from grader.server.logs import configure_logs
from grader.server.services import Services, following, start_services, warming
from grader.server.settings import Settings
from grader.server.source import CourseSource
from grader.server.storage import facts
from grader.server.storage.database import open_database


class _Server(uvicorn.Server):
    def __init__(self, services: Services) -> None:
        from grader.server.web.app import create_app  # a worker does without it
        from grader.server.web.connections import LimitedConnection, connection_limit

        LimitedConnection.limit = connection_limit(services.settings.judges)
        config = uvicorn.Config(
            create_app(services),
            http=LimitedConnection,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,  # --url says all that a proxy could
            timeout_keep_alive=75,  # longer than proxies keep an idle connection, so that none is cut in use
            timeout_graceful_shutdown=10,
        )
        super().__init__(config)
        self._waiters = services.waiters

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._waiters.close()
        await super().shutdown(sockets)


def serve(settings: Settings, say: Callable[[str], None]) -> None:
    configure_logs()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    import_web = partial(import_module, "grader.server.web.app")
    with (
        suppress(KeyboardInterrupt),
        _bind(settings) as listener,
        start_services(settings, import_web) as services,
    ):
        server = _Server(services)
        address = _address(settings.host, listener.getsockname()[1])
        with services.database.write_alone() as connection:
            facts.put(connection, "url", settings.url or address)
        listener.listen(server.config.backlog)
        if services.no_grading:
            say(services.no_grading)
        say(f"{services.course.settings.title}. Listening on {address}/ until Ctrl+C.")
        gc.freeze()  # what has been made so far stays, and a collection that walked it would stall requests
        server.run([listener])


def work(root: Path | None, url: str, judges: int, metrics_port: int | None) -> None:
    from grader.server.queue.distributed import DistributedQueue

    configure_logs()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if metrics_port:
        try:
            start_http_server(metrics_port, "127.0.0.1")
        except OSError as error:
            raise Refusal(f"Cannot listen on port {metrics_port}: {error.strerror}.") from None
    try:
        with suppress(KeyboardInterrupt), open_database(None, url) as database, JudgePool(judges) as pool:
            source = CourseSource(root, pool)
            queue = DistributedQueue(database, pool, lambda: source.edition.course, None, judges=judges)
            with warming(source), following(source, database), queue.running():
                threading.Event().wait()
    except SandboxUnavailable as error:
        raise Refusal(f"A worker needs the sandbox: {error}") from None


def _bind(settings: Settings) -> socket.socket:
    """First, so that a port in use is reported at once. It takes no connection until the server is ready."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((settings.host, settings.port))
        return listener
    except OSError as error:
        listener.close()
        where = f"{settings.host}, port {settings.port}"
        raise Refusal(f"Cannot listen on {where}: {error.strerror}. Try another --host or --port.") from None


def _address(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
