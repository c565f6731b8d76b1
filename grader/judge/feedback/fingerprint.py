"""How a submission fails one test, as a little plain data that does not depend on how the code is written."""

import hashlib
import math
from typing import Any, TypedDict

import numpy as np

from grader.judge.client.plain import Opaque, as_data, is_table
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.show import source
from grader.judge.wire.error_info import Kind

_VALUES = 12
_PAIRS = 24


class Fingerprint(TypedDict):
    kind: str
    unit: str
    """The function or class that is blamed."""
    where: list[int]
    """Which case and example, which line of the test, and unless chance decides it, which call."""
    key: str
    values: list[float]
    draws: int
    random: bool


def fingerprint(failure: Failure, case: int, example: int) -> Fingerprint:
    kind, key = failure.kind, failure.key
    values: list[float] = []
    comparison = failure.comparison
    if comparison and kind is Kind.DISTRIBUTION:
        values = comparison.got.tolist()
    elif (
        comparison and failure.random and comparison.differs is not None and np.isrealobj(comparison.expected)
    ):
        # Another right way to draw meets other inputs, so keep which wrong value goes with which right one.
        pairs = np.stack(
            [comparison.expected[comparison.differs], comparison.got[comparison.differs]], axis=1
        )
        values = _finite(np.unique(pairs.astype(np.float64), axis=0)[:_PAIRS].ravel())
    elif comparison or (kind is Kind.ASSERTION and failure.call):
        seen = comparison.got if comparison else failure.call and failure.call.result
        key = _outline(as_data(seen), values)
        if not all(map(math.isfinite, values)):
            kind = Kind.NOT_FINITE
        values = [] if failure.random else _finite(np.array(values[: 4 * _VALUES]))
    where = [case, example, failure.line, 0 if failure.random else len(failure.calls)]
    return Fingerprint(
        kind=kind,
        unit=failure.unit,
        where=where,
        key=key,
        values=values,
        draws=failure.draws,
        random=failure.random,
    )


def alike(one: Fingerprint, other: Fingerprint) -> bool | None:
    """Whether two failures of one test are the same failure. None if chance leaves that open."""
    if (one["kind"], one["key"]) != (other["kind"], other["key"]):
        return False
    if one["kind"] in (Kind.SLOW, Kind.SIGNATURE):
        return True
    same_place = one["where"] == other["where"]
    left, right = np.array(one["values"]), np.array(other["values"])
    if one["kind"] == Kind.DISTRIBUTION:
        if not same_place or left.shape != right.shape:
            return False
        spread = np.sqrt((left + right) / 2 * (1 / one["draws"] + 1 / other["draws"]))
        return bool((np.abs(left - right) <= 4 * spread + 2e-5).all())
    if one["random"] and left.size and right.size:
        matches = np.isclose(left.reshape(-1, 1, 2), right.reshape(1, -1, 2), rtol=1e-6, atol=0)
        if matches.all(axis=2).any():
            return True
        return False if same_place and matches[..., 0].any() else None
    if not same_place:
        return None if one["random"] else False
    # Where terms cancel, two ways of writing one formula leave different rounding errors.
    noise = 1e-12 * max(1e-300, np.abs(left).max(initial=0))
    return left.shape == right.shape and bool(np.isclose(left, right, rtol=1e-5, atol=noise).all())


def _outline(value: Any, numbers: list[float], depth: int = 0) -> str:
    """A value's structure. Its first numbers, and a checksum of the rest, are appended to `numbers`."""
    if type(value) is Opaque:
        return "object"
    if is_table(value):
        labels = [repr(axis[:_VALUES].tolist()) for axis in value.axes]
        cells = [_outline(row, numbers, 1) for row in value.iloc[:_VALUES].to_numpy(object).tolist()]
        return _outline(" ".join([str(value.shape), *labels, *cells]), numbers)
    if isinstance(value, np.ndarray | np.generic | list | int | float):
        try:
            array = np.asarray(value, dtype=np.float64)
        except (ValueError, TypeError, OverflowError):
            pass
        else:
            flat = array.ravel()
            rest = np.abs(flat[_VALUES:])
            numbers += [
                *flat[:_VALUES].tolist(),
                *[float(rest @ np.linspace(1, 2, rest.size))] * bool(rest.size),
            ]
            return str(array.shape)
    if isinstance(value, tuple | list) and depth < 2:
        return f"[{', '.join(_outline(part, numbers, depth + 1) for part in value[:4])}]"
    if isinstance(value, str):
        return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:12]
    if isinstance(value, dict | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        return _outline(" ".join(sorted(source(item, {}) for item in items)), numbers)
    return type(value).__name__


def _finite(values: np.ndarray) -> list[float]:
    """JSON has no NaN or infinity."""
    finite: list[float] = np.nan_to_num(values, nan=0, posinf=0, neginf=0).tolist()
    return finite
