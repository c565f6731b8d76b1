"""Compares a pandas DataFrame or Series with the expected one: its type, its labels, then its values."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.judge.client.errors import CheckFailed, Comparison
from grader.judge.client.plain import as_data

__tracebackhide__ = True

Differ = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Which of two arrays' numbers are too far apart."""


def expect_table(got: Any, expected: Any, differ: Differ, note: str | None, *, exact_integers: bool) -> None:
    """Both are of one type. Dtypes and the names of a Series and of an index do not count."""
    if summary := _wrong_labels(got, expected) or _wrong_values(got, expected, differ, exact_integers):
        raise CheckFailed(summary, subject=got, comparison=Comparison(got, expected), note=note)


def _wrong_labels(got: Any, expected: Any) -> str | None:
    axes = [*zip(("row", "column"), got.axes, expected.axes, strict=False)]
    for noun, own, right in reversed(axes):
        if len(own) == len(right) and not _unequal(own.to_flat_index(), right.to_flat_index()).any():
            continue
        own, right = [*map(repr, own)], [*map(repr, right)]
        missing, extra = (_absent(*pair) for pair in ((right, own), (own, right)))
        if noun == "row" and len(own) != len(right):
            return f"The result has {len(own):,} row{'s' * (len(own) != 1)}, and should have {len(right):,}."
        if missing:
            advice = f" It has {extra[0]}, which is not expected." if extra else ""
            return f"The result has no {noun} labelled {missing[0]}.{advice}"
        if extra:
            return f"The result has a {noun} labelled {extra[0]}, which is not expected."
        if sorted(own) == sorted(right):
            return f"The result's {noun} labels are right, but in the wrong order."
        return f"The result repeats the wrong {noun} labels."
    return None


def _absent(labels: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [label for label in labels if label not in known]


def _wrong_values(got: Any, expected: Any, differ: Differ, exact_integers: bool) -> str | None:
    columns = zip(
        *([table] if table.ndim == 1 else [c for _, c in table.items()] for table in (got, expected)),
        strict=True,
    )
    wrong = np.array([_unequal(own, right, differ, exact_integers) for own, right in columns], bool).T
    if not (count := int(wrong.sum())):
        return None
    row, column = np.argwhere(wrong)[0]
    place = f"row {_label(expected.index, row)}"
    at: Any = row
    if expected.ndim == 2:
        place, at = f"{place}, column {_label(expected.columns, column)}", (row, column)
    first = (
        f"1 of {wrong.size:,} values is wrong,"
        if count == 1
        else f"{count:,} of {wrong.size:,} values are wrong, the first"
    )
    return f"{first} at {place}: {_text(got.iat[at])} should be {_text(expected.iat[at])}."


def _unequal(own: Any, right: Any, differ: Differ | None = None, exact_integers: bool = True) -> np.ndarray:
    """Two columns, or two lists of labels, of one length. A missing value equals only a missing one."""
    missing, wanted_missing = (np.asarray(side.isna()) for side in (own, right))
    both = ~(missing | wanted_missing)
    found: np.ndarray = missing != wanted_missing
    left, other = (
        sys.modules["pandas"].Series(side[both].to_numpy()).infer_objects() for side in (own, right)
    )
    kinds = {left.dtype.kind, other.dtype.kind}
    if exact_integers and kinds <= set("iu"):
        found[both] = left.to_numpy() != other.to_numpy()
    elif differ and kinds <= set("biuf"):
        found[both] = differ(left.to_numpy(float), other.to_numpy(float))
    else:
        found[both] = [not _same(*pair) for pair in zip(left, other, strict=True)]
    return found


def _same(one: Any, other: Any) -> bool:
    one, other = as_data(one), as_data(other)
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return bool(np.array_equal(one, other))
    return (one == other) in (True, np.True_)


def _label(index: Any, place: int) -> str:
    return _text(index[place : place + 1].tolist()[0])


def _text(value: Any) -> str:
    return repr(value.item() if isinstance(value, np.number | np.bool_) else value)[:80]
