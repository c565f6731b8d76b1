"""Copies a test's object of a package's class, such as a graph or a fitted model, for the submission.

A reference would not do: a package's own functions use its private members, and its methods could read and
write files in the judge. A pickle runs code where it is read, so none ever goes the other way.
"""

import io
import pickle
from typing import Any

from grader.judge.wire.codec import Unsendable
from grader.judge.wire.common_modules import CommonModules, is_library
from grader.judge.wire.proxies import remote_of


def dumps(value: Any, common: CommonModules) -> tuple[Any, ...]:
    """The pickle, and then the objects in it that are the test's or the submission's own."""
    others: list[Any] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if not remote_of(part):
                module = getattr(part, "__module__", None) or type(part).__module__
                if is_library(module) or common.is_package(module):
                    return None
            others.append(part)
            return len(others) - 1

    stream = io.BytesIO()
    try:
        Pickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    except Exception as error:
        raise Unsendable(f"a {type(value).__name__} that cannot be copied ({error})") from None
    return (stream.getvalue(), *others)


def loads(data: bytes, *others: Any) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, index: int) -> Any:
            return others[index]

    return Unpickler(io.BytesIO(data)).load()
