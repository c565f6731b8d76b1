"""The search's helper in a submission's process. It is sent as source, since a sandbox cannot read this file.

Like all else there, it is not trusted.
"""

import json
import sys
from collections import deque
from numbers import Integral, Real
from typing import Any

import numpy as np

_KINDS: list[tuple[Any, str]] = [
    (type(None), "none"),
    ((bool, np.bool_), "bool"),
    (Integral, "int"),
    (Real, "float"),
    (str, "str"),
    ((list, deque), "list"),
    (tuple, "tuple"),
    (dict, "dict"),
    ((set, frozenset), "set"),
    (np.ndarray, "array"),
]
_seen: dict[tuple[int, type], int] = {}
_sessions: list[Any] = []


def see(number: int, value: Any = None) -> Any:
    """An observed copy of the code calls this for each statement and expression."""
    key = number, type(value)
    _seen[key] = _seen.get(key, 0) + 1
    return value


def take_seen() -> str:
    """Each node's number, the kind of value that it had, and how often."""
    seen = [(number, _kind_of(cls), count) for (number, cls), count in _seen.items()]
    _seen.clear()
    return json.dumps(seen)


def _kind_of(cls: type) -> str:
    for classes, kind in _KINDS:
        if issubclass(cls, classes):
            return kind
    if "__call__" in dir(cls):
        return "callable"
    return "iterable" if hasattr(cls, "__iter__") else "object"


def forget_shared_tests(modules: list[str]) -> None:
    """Have the next load import these modules anew, and use the last one's pytest, which is slow to start."""
    from grader.judge.shared.session import Session, _spare

    if not _sessions:
        _sessions.append(Session.take())
    _spare[:] = _sessions
    (session,) = _sessions
    session.cases, session._raised = {}, []
    session._session._setupstate.teardown_exact(None)
    for name in modules:
        sys.modules.pop(name, None)
