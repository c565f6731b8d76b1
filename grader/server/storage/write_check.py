"""Whether the database can be written to."""

import shutil
import threading
import time
from pathlib import Path

from grader.server.errors import Refusal
from grader.server.storage import facts
from grader.server.storage.database import Database

LEAST_FREE_MIB = 16
_SECONDS_BETWEEN_WRITES = 1
_SECONDS_AFTER_A_FAILURE = 5


class WriteCheck:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._written = 0.0

    def require(self) -> None:
        """Raises a Refusal or the database's error. Anybody may ask, so it writes once a second at most."""
        database = self._database
        if (
            not database.is_postgres
            and shutil.disk_usage(Path(str(database)).parent).free < LEAST_FREE_MIB << 20
        ):
            raise Refusal(f"The data's disk has less than {LEAST_FREE_MIB} MiB free.", 503)
        # A small write can succeed where a submission has just failed.
        if database.failed_at and time.monotonic() < database.failed_at + _SECONDS_AFTER_A_FAILURE:
            raise Refusal("A write to the database has just failed. Its disk may be full.", 503)
        with self._lock:
            if time.monotonic() > self._written + _SECONDS_BETWEEN_WRITES:
                with database.write(flush=False) as connection:
                    facts.put(connection, "last_health_check", str(time.time()))
                self._written = time.monotonic()
