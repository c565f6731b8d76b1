"""Checks of a result by value: its type first, then its shape, then its elements."""

from functools import partial
from typing import Any

import numpy as np

from grader.judge.checks.tables import expect_table
from grader.judge.client.errors import CheckFailed, Comparison
from grader.judge.client.plain import Opaque, as_data, is_table

__tracebackhide__ = True

USUAL_TOLERANCE = 1e-6
CANCELLATION = 1e-12
_FEW = 40
"""Up to this many elements, a loop is quicker than NumPy."""
_REAL = frozenset({int, float, np.float64, np.int64, np.int32})
_FLOAT = frozenset({float, np.float64})
_INTEGER = frozenset({int, np.int64, np.int32})


def expect(
    got: Any, expected: Any, *, rel: float | None = None, terms: Any = 0, note: str | None = None
) -> None:
    """`got` equals `expected`: numbers within `rel` of it, in exactly its shape.

    Unless `rel` is given, it is 1e-6, and an integer must equal an integer exactly.
    A list stands for an array, and a tuple for several results. A DataFrame or a Series needs its labels
    too. Where terms cancel, give the size of the largest as `terms`, and 1e-12 of it is allowed too.
    `note` is shown with a failure.
    """
    tolerance = USUAL_TOLERANCE if rel is None else rel
    is_exact = rel is None and type(terms) is int and not terms
    if type(got) in _FLOAT and type(expected) in _FLOAT:
        value, right = float(got), float(expected)
        if abs(value - right) - tolerance * abs(right) <= 0:
            return
    if is_table(expected):
        if type(got) is not type(expected):
            raise wrong_type(got, _name(expected), expected, note)
        expect_table(
            got, expected, partial(_differ, rel=tolerance, terms=terms), note, exact_integers=is_exact
        )
        return
    if type(expected) not in (tuple, dict):  # Their parts are made plain as each is checked.
        expected = as_data(expected)
    has_tables = type(expected) is list and any(map(is_table, expected[:1]))
    wanted = (
        None if has_tables or isinstance(expected, (tuple, dict, str)) else _as_numbers(expected, "biufc")
    )
    if wanted is not None:
        array = _shaped(
            got, wanted.shape, expected, note, kinds="biufc" if wanted.dtype.kind == "c" else "biuf"
        )
        _expect_close(got, array, wanted, tolerance, terms, note)
        if is_exact:
            _expect_same_integers(got, array, _integers(expected, wanted), note)
    elif isinstance(expected, tuple | list):
        for index, part in enumerate(_parts(got, len(expected), expected, note)):
            try:
                expect(part, expected[index], rel=rel, terms=terms, note=note)
            except CheckFailed as failure:
                summary = f"In part {index + 1} of the {len(expected)} returned: {failure.info.summary}"
                failure.info = failure.info._replace(summary=summary)
                raise
    elif type(data := as_data(got)) is dict is type(expected) and data.keys() == expected.keys():
        for key, value in expected.items():
            expect(data[key], value, rel=rel, terms=terms, note=note)
    elif isinstance(expected, dict) or isinstance(data, np.ndarray) or is_table(data) or data != expected:
        if type(data) is not type(expected):
            raise wrong_type(got, _name(expected), expected, note)
        raise CheckFailed(
            "The result is wrong.", subject=got, comparison=Comparison(data, expected), note=note
        )


def expect_integer(got: Any, expected: Any, note: str | None = None) -> None:
    """`got` is exactly `expected`, an index or count or an array of them, and has an integer type."""
    if type(got) in _INTEGER and type(expected) in _INTEGER:
        if got == expected:
            return
        array, wanted = np.asarray(got), np.asarray(expected)
    else:
        wanted = np.asarray(as_data(expected))
        array = _shaped(got, wanted.shape, expected, note, integer=True)
    if (differs := np.asarray(array != wanted)).any():
        raise _wrong_values(got, array, wanted, differs, note)


def as_array(got: Any, shape: tuple[int, ...], *, integer: bool = False) -> np.ndarray:
    """`got` as an array, once it is known to be finite numbers, or integers, of this shape."""
    array = _shaped(got, tuple(shape), _UNKNOWN, None, integer=integer)
    if not np.isfinite(array).all():
        raise CheckFailed(_not_finite(array), subject=got, comparison=Comparison(got, _UNKNOWN))
    return array.astype(np.int64 if integer else np.float64, copy=False)


def unpack(got: Any, count: int) -> list[Any]:
    """The parts of a result that should be a tuple of `count`."""
    return _parts(got, count, _UNKNOWN, None)


_UNKNOWN = Ellipsis
"""In place of an expected value, where only a shape is known."""


def numbers(value: Any, kinds: str = "biuf") -> np.ndarray | None:
    """The value as an array of numbers, if it is one. They are real, unless `kinds` has NumPy's "c"."""
    return _as_numbers(as_data(value), kinds)


def _as_numbers(data: Any, kinds: str) -> np.ndarray | None:
    try:
        array = np.asarray(data)
        if array.dtype.kind == "O" and all(type(item) in _REAL for item in array.flat):
            return array.astype(np.float64)
    except (ValueError, OverflowError):
        return None
    return array if array.dtype.kind in kinds else None


def _expect_same_integers(got: Any, array: np.ndarray, wanted: np.ndarray | None, note: str | None) -> None:
    if wanted is None or (own := _integers(as_data(got), array)) is None:
        return
    if (differs := np.asarray(own != wanted)).any():
        raise _wrong_values(got, own, wanted, differs, note)


def _integers(data: Any, array: np.ndarray) -> np.ndarray | None:
    """The data as exact integers, if they are. In `array`, huge ones have become floats."""
    if array.dtype.kind in "iu":
        return array
    first = data
    while type(first) in (list, tuple) and first:
        first = first[0]
    if type(first) is not int:
        return None
    items = np.asarray(data, dtype=object)
    return items if all(type(item) is int for item in items.flat) else None


def _shaped(
    got: Any,
    shape: tuple[int, ...],
    expected: Any,
    note: str | None,
    *,
    integer: bool = False,
    kinds: str = "biuf",
) -> np.ndarray:
    array = numbers(got, kinds)
    if array is None:
        raise wrong_type(got, _describe_shape(shape, integer), expected, note)
    if array.shape != shape and type(got) is type(expected) is list and array.ndim == len(shape) == 1:
        summary = f"The result is a list of length {len(got)}, and should have length {shape[0]}."
    elif array.shape != shape:
        empty = "an empty array" if array.size == 0 else "an array"
        found = f"{empty} of shape {array.shape}" if array.shape else "a single number, of shape ()"
        summary = f"Your code returned {found}, where {_describe_shape(shape, integer)} was expected."
    elif integer and array.size and array.dtype.kind not in "iu":
        kind = "a bool" if array.dtype.kind == "b" else "a float"
        summary = f"The result has {kind} type, but an index or a count needs an integer type."
    else:
        return array
    raise CheckFailed(summary, subject=got, comparison=Comparison(got, expected), note=note)


def _expect_close(
    got: Any, array: np.ndarray, wanted: np.ndarray, rel: float, terms: Any, note: str | None
) -> None:
    """Each test is written as an excess, so that NaN and infinity never pass it."""
    target = wanted if wanted.dtype.kind == "c" else wanted.astype(np.float64, copy=False)
    if type(terms) in _REAL and target.size <= _FEW:
        slack = CANCELLATION * abs(terms)
        for value, right in zip(array.ravel().tolist(), target.ravel().tolist(), strict=True):
            if not abs(value - right) - rel * abs(right) <= slack:
                break
        else:
            return
    if (differs := _differ(array, target, rel, terms)).any():
        raise _wrong_values(got, array, wanted, differs, note)


def _differ(array: np.ndarray, target: np.ndarray, rel: float, terms: Any) -> np.ndarray:
    with np.errstate(all="ignore"):
        close = np.abs(array - target) - rel * np.abs(target) <= CANCELLATION * np.abs(terms)
    return np.asarray(~close & (array != target))


def _wrong_values(
    got: Any, array: np.ndarray, wanted: np.ndarray, differs: np.ndarray, note: str | None
) -> CheckFailed:
    if array.dtype.kind == "f" and not np.isfinite(array[differs]).all():
        summary = _not_finite(array)
    elif array.size == 1:
        summary = "The result is wrong."
    else:
        first = ", ".join(map(str, np.argwhere(differs)[0]))
        count = int(differs.sum())
        summary = f"{count} of {array.size} values are wrong, the first at [{first}]."
        if count == 1:
            summary = f"1 of {array.size} values is wrong, at [{first}]."
    return CheckFailed(summary, subject=got, comparison=Comparison(array, wanted, differs), note=note)


def _not_finite(array: np.ndarray) -> str:
    if np.isnan(array).any():
        return "The result holds NaN. Look for 0/0, inf - inf, or a root or logarithm of a negative number."
    return "The result holds an infinity. Look for a division by 0, the logarithm of 0, or an overflow."


def _parts(got: Any, count: int, expected: Any, note: str | None) -> list[Any]:
    data = got if type(got) in (tuple, list) else as_data(got)
    if is_table(data):
        data = data.to_numpy()
    is_sequence = type(data) in (tuple, list) or (isinstance(data, np.ndarray) and data.ndim > 0)
    if not is_sequence or len(data) != count:
        noun = "list" if isinstance(expected, list) else "tuple"
        raise wrong_type(got, f"a {noun} of {count}", expected, note)
    # A named tuple's items may be objects, which the test goes on to use.
    return list(tuple.__iter__(got) if issubclass(type(got), tuple) else data)


def wrong_type(got: Any, wanted: str, expected: Any, note: str | None) -> CheckFailed:
    summary = f"Your code returned {_name(as_data(got))}, where {wanted} was expected."
    if got is None:
        summary += " Is a `return` missing?"
    return CheckFailed(summary, subject=got, comparison=Comparison(got, expected), note=note)


def _describe_shape(shape: tuple[int, ...], integer: bool) -> str:
    if shape:
        return f"an array of shape {shape}"
    return "a single integer" if integer else "a single number"


def _name(value: Any) -> str:
    if value is None:
        return "None"
    if type(value) is Opaque:
        return f"an object of type {value.type_name}"
    if is_table(value):
        return f"a {type(value).__name__} of shape {value.shape}"
    if isinstance(value, np.ndarray):
        return f"a {value.dtype} array of shape {value.shape}"
    if isinstance(value, list | tuple):
        kinds = sorted({_kind(item) for item in value})
        return f"a {type(value).__name__} of {len(value)}" + (f" ({', '.join(kinds[:4])})" if kinds else "")
    return f"a value of type {type(value).__name__}"


def _kind(item: Any) -> str:
    if isinstance(item, np.ndarray):
        return f"shape {item.shape}"
    return item.type_name if type(item) is Opaque else type(item).__name__
