"""A real PostgreSQL server of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

# PostgreSQL refuses to run as root.
_USER = "nobody" if os.geteuid() == 0 else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Postgres:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._port = free_port()
        self._numbers = itertools.count()

    def new_database(self) -> str:
        """The URL of an empty database."""
        name, root = f"class{next(self._numbers)}", f"postgresql://lab@127.0.0.1:{self._port}"
        with psycopg.connect(f"{root}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{root}/{name}"

    def create(self) -> None:
        self._run("initdb", "--username=lab", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--log=log", "--timeout=180", f"--options={options}")

    def stop(self) -> None:
        """As a crash would."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program: str, *arguments: str) -> None:
        debian = os.pathsep.join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
        found = shutil.which(program) or shutil.which(program, path=debian)
        assert found, "The tests need PostgreSQL's programs. Run `make test-tools`."
        command = [found, "--pgdata=cluster", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=_USER, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def postgres_server() -> Iterator[Postgres]:
    # Not under pytest's folder, which another user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        if _USER:
            shutil.chown(folder, _USER)
        server = Postgres(Path(folder))
        server.create()
        server.start()
        try:
            yield server
        finally:
            server.stop()
