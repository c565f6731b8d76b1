"""Reads what the decorators of gradescope-utils leave on a test."""

from typing import Any

import pytest

__tracebackhide__ = True


def weight(item: pytest.Function) -> Any:
    """From `@weight` or `@partial_credit`."""
    return getattr(item.obj, "__weight__", 1)


def is_kept_from_students(item: pytest.Function) -> bool:
    return getattr(item.obj, "__visibility__", "visible") != "visible"


def check_score(item: pytest.Function) -> None:
    """A test with `@partial_credit` returns normally whatever score it sets."""
    score = getattr(getattr(item.obj, "__func__", item.obj), "__dict__", {}).pop("__score__", None)
    if score is not None and not round(score - weight(item), 6) >= 0:
        raise AssertionError(
            f"The test gave {score:g} of {weight(item):g}, and passes only with all of them."
        )
