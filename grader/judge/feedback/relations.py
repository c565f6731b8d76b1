"""Plain relations between wrong values and the expected ones, such as a constant factor."""

import numpy as np

from grader.judge.client.errors import Comparison

DISTINCT = 3
"""Any one value is off by some factor and some offset, and two often by the same. A third shows a rule."""


def relation(comparisons: list[Comparison], *, is_ever_right: bool = False) -> str | None:
    """A sentence that holds for all of these results of one function, if chance would not explain it.

    `is_ever_right` is whether the function has also given a result that passed.
    """
    pairs = [pair for comparison in comparisons if (pair := as_floats(comparison))]
    if len(pairs) < len(comparisons):
        return None
    got, expected = (np.concatenate(side, axis=None) for side in zip(*pairs, strict=True))
    if not (np.isfinite(got).all() and np.isfinite(expected).all()):
        return None
    with np.errstate(all="ignore"):
        if offset := _offset(got, expected):
            # An index or a count that is only sometimes wrong is usually off by one, whatever the cause.
            if is_ever_right and (expected == expected.round()).all():
                return None
            sign = "plus" if offset > 0 else "minus"
            return f"Your values are the expected ones {sign} {abs(offset):.6g}: a constant offset."
        return _factor(got, expected) or _order(pairs)


def as_floats(comparison: Comparison) -> tuple[np.ndarray, np.ndarray] | None:
    """The result and the expected one, if they are real arrays of one shape."""
    if comparison.differs is None or np.iscomplexobj(comparison.expected):
        return None
    try:
        return np.asarray(comparison.got, np.float64), np.asarray(comparison.expected, np.float64)
    except OverflowError:  # Python's integers have no limit.
        return None


def _offset(got: np.ndarray, expected: np.ndarray) -> float | None:
    if _distinct(expected) < DISTINCT:
        return None
    offset = float((got - expected)[np.argmin(np.abs(expected))])
    holds = np.abs(got - expected - offset) <= 1e-6 * abs(offset) + 1e-12 * np.abs(expected)
    # Beside a huge value, rounding hides the offset.
    shown = 1e-12 * np.abs(expected) < 1e-3 * abs(offset)
    return offset if holds.all() and _distinct(expected[shown]) >= DISTINCT else None


def _factor(got: np.ndarray, expected: np.ndarray) -> str | None:
    sizes = _distinct(np.abs(expected[expected != 0]))
    # No factor is fitted here, so one value fewer will do.
    if sizes >= DISTINCT - 1 and _same(got, -expected):
        return "Your result is the expected one negated: check the signs."
    if sizes >= DISTINCT:
        factor = (got / expected)[np.argmax(np.abs(expected))]
        if factor != 0 and abs(factor - 1) > 1e-3 and _same(got, factor * expected):
            return f"Your values are the expected ones times {factor:.6g}: a constant factor."
    return None


def _order(pairs: list[tuple[np.ndarray, np.ndarray]]) -> str | None:
    if any(expected.ndim == 0 for _, expected in pairs):
        return None
    for words, mine, theirs in (
        ("reversed", np.s_[:], np.s_[::-1]),
        ("shifted by one place: each comes one too late", np.s_[1:], np.s_[:-1]),
        ("shifted by one place: each comes one too early", np.s_[:-1], np.s_[1:]),
    ):
        if all(_same(got[mine], expected[theirs]) for got, expected in pairs) and any(
            _distinct(expected[theirs]) >= DISTINCT for _, expected in pairs
        ):
            return f"Your values are the expected ones {words}."
    return None


def _same(left: np.ndarray, right: np.ndarray) -> bool:
    return bool((np.abs(left - right) <= 1e-6 * np.abs(right)).all())


def _distinct(values: np.ndarray) -> int:
    """How many values there are, if those that agree in about three digits count as one."""
    fractions, exponents = np.frexp(values.ravel())
    return len(np.unique(np.ldexp(fractions.round(3), exponents)))
