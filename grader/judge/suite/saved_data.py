"""Puts back the data that isolated tests keep between runs, after a submission has changed its arguments."""

from collections import deque
from typing import Any

import numpy as np

from grader.judge.suite.pytest_adapter import Suite


class SavedData:
    """The containers in the tests' globals, classes, parameters and explicit examples."""

    def __init__(self, suite: Suite) -> None:
        waiting: list[Any] = []
        for item in (case.item for test in suite.tests for case in test.cases):
            for owner in filter(None, (item.module, item.cls)):
                waiting += [value for name, value in vars(owner).items() if not name.startswith("__")]
            waiting += item.callspec.params.values() if hasattr(item, "callspec") else ()
            for example in getattr(item.obj, "hypothesis_explicit_examples", ()):
                waiting += [example.args, example.kwargs]
        self._saved: dict[int, tuple[Any, Any]] = {}
        while waiting:
            value = waiting.pop()
            if type(value) is tuple:
                waiting += value
            elif isinstance(value, list | dict | set | deque | np.ndarray) and id(value) not in self._saved:
                self._saved[id(value)] = value, value.copy()
                if not isinstance(value, np.ndarray):
                    waiting += value.values() if isinstance(value, dict) else value

    def restore(self) -> None:
        for value, content in self._saved.values():
            if not isinstance(value, np.ndarray):
                value.clear()
                value.extend(content) if isinstance(value, list | deque) else value.update(content)
            elif value.flags.writeable and value.shape == content.shape:
                value[...] = content
