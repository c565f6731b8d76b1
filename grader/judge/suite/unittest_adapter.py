"""Runs the methods of a `unittest.TestCase` as the judge runs any test: up to the first failure."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import TestCase

import pytest

__tracebackhide__ = True


def is_left_out(item: pytest.Function) -> bool:
    """A method that its author skips is no part of the problem."""
    return any(getattr(holder, "__unittest_skip__", False) for holder in (item.cls, item.obj))


def is_expected_to_fail(item: pytest.Function) -> bool:
    return any(getattr(holder, "__unittest_expecting_failure__", False) for holder in (item.cls, item.obj))


def in_source_order(items: list[Any], kind: type) -> list[Any]:
    """unittest sorts a class's methods by name. Inherited ones come first."""
    names = [name for base in reversed(kind.__mro__) for name in vars(base)]
    return sorted(items, key=lambda item: names.index(item.name))


@contextmanager
def set_up(instance: Any) -> Iterator[None]:
    """Outside `TestCase.run`, a failure in a `subTest` ends the test like any other."""
    if not isinstance(instance, TestCase):
        yield
        return
    try:
        instance.setUp()
        try:
            yield
        finally:
            instance.tearDown()
    finally:
        cleaned = instance.doCleanups()  # type: ignore[func-returns-value]
    if not cleaned:
        raise AssertionError("One of the test's cleanups failed.")
