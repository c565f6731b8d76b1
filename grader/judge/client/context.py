"""Carries across the boundary what a test has done to its own process: captures, patches and seeds."""

import builtins
import random
import sys
import warnings
from collections.abc import Callable
from operator import is_
from typing import Any

import numpy as np

from grader.judge.client.trust import Habit, Trust
from grader.judge.spec import REFERENCE
from grader.judge.wire.messages import Notes
from grader.judge.wire.rng import GlobalRngs

__tracebackhide__ = True

_PATCHES = ("stdin", "input", "print", "open")


def _now() -> tuple[Any, ...]:
    return sys.stdout, sys.stderr, warnings.filters, sys.stdin, builtins.input, builtins.print, builtins.open


class ProcessContext:
    def __init__(self, trust: Trust) -> None:
        self._trust = trust
        self._usual = _now()
        self._rngs: GlobalRngs | None = None
        self._has_sent_rngs = False
        if trust.shares_global_rngs:
            random.seed(0)
            np.random.seed(0)
            self._rngs = GlobalRngs()

    def start_case(self) -> None:
        self._usual = _now()

    def is_usual(self) -> bool:
        return all(map(is_, _now(), self._usual))

    def for_request(self, notes: Notes) -> tuple[tuple[str, Any], ...] | None:
        """Note what the test is listening for, and give its patches."""
        if self.is_usual():
            return None
        now = _now()
        out, err, filters, *replaced = (new is not old for new, old in zip(now, self._usual, strict=True))
        notes["listen"] = ["output"] * (out or err) + ["warnings"] * filters
        return tuple(
            (name, value) for name, value, is_new in zip(_PATCHES, now[3:], replaced, strict=True) if is_new
        )

    def add_rngs(self, notes: Notes) -> None:
        if self._rngs and (changes := self._rngs.take_changes()):
            notes["global_rngs"] = changes
            if self._has_sent_rngs:
                self._trust.allows(Habit.TEST_DRAWS)
            self._has_sent_rngs = True

    def apply(self, notes: Notes, class_named: Callable[[Any], type]) -> list[tuple[type, str]]:
        """Print what the submission printed, and give its warnings."""
        if self._rngs and "global_rngs" in notes:
            self._trust.allows(Habit.REFERENCE_DRAWS)
            self._rngs.apply(notes["global_rngs"])
        for name, text in notes.get("printed", ()):
            stream, usual = (sys.stderr, self._usual[1]) if name == "stderr" else (sys.stdout, self._usual[0])
            if stream is not usual:
                stream.write(str.__str__(text))
        given = [(class_named(name), str.__str__(text)) for name, text in notes.get("warnings", ())]
        return [(category, text) for category, text in given if issubclass(category, Warning)]


def warn(given: list[tuple[Any, str]]) -> None:
    """Raises the warning, if the test's filters say so."""
    for category, text in given:
        warning = category.__new__(category)
        warning.args, vars(warning)["__text__"] = (text,), text
        warnings.warn_explicit(warning, category, REFERENCE, 0)
