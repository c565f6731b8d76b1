"""A script that imports each provided module, and writes down those that fail."""

import importlib
import json
import sys
import traceback
from pathlib import Path

from grader.runtimes.native.time_limit import TookTooLong, time_limit

SECONDS = 10


def place_of(error: BaseException, name: str, files: list[str]) -> tuple[str, int | None]:
    """The innermost line of a provided file."""
    places = [(frame.f_code.co_filename, at) for frame, at in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    known = {str(Path(file).resolve()): file for file in files}
    return next(((known[file], at) for file, at in reversed(places) if file in known), (name, None))


def main(results: Path) -> None:
    files = json.load(sys.stdin)
    sys.path.insert(0, str(Path.cwd()))
    failed = []
    for name in files:
        try:
            with time_limit(SECONDS):
                importlib.import_module(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        except BaseException as error:
            reason = traceback.format_exception_only(error)[-1].strip()
            failed.append(
                [*place_of(error, name, files), str(error) if type(error) is TookTooLong else reason]
            )
    results.write_text(json.dumps(failed))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
