"""A script that imports some modules of this folder, and writes down those that fail."""

import importlib
import json
import sys
import traceback
from pathlib import Path

from grader.runtimes.native.time_limit import TookTooLong, time_limit, write_last_stack

SECONDS = 10
FOLDER = Path.cwd()


def place_of(error: BaseException, name: str) -> tuple[str, int | None]:
    """The innermost line of a file in this folder."""
    places = [(frame.f_code.co_filename, at) for frame, at in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 1))
    own = [
        (Path(file).relative_to(FOLDER).as_posix(), at) for file, at in places if FOLDER in Path(file).parents
    ]
    return own[-1] if own else (name, None)


def main(results: Path) -> None:
    names = json.load(sys.stdin)
    sys.path.insert(0, str(FOLDER))
    write_last_stack(sys.stderr.fileno())
    failed: dict[tuple[str, int | None], str] = {}

    def write(failures: dict[tuple[str, int | None], str]) -> None:
        results.write_text(json.dumps([[*place, reason] for place, reason in failures.items()]))

    for name in names:
        write(failed | {(name, None): "It ends Python."})
        try:
            with time_limit(SECONDS):
                importlib.import_module(name.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        except TookTooLong as error:
            failed[place_of(error, name)] = f"TookTooLong: {error}"
            break  # Each module that imports this one would take as long.
        except BaseException as error:
            failed[place_of(error, name)] = traceback.format_exception_only(error)[-1].strip()
    write(failed)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
