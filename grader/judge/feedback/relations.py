"""Plain relations between wrong values and the expected ones, such as a constant factor."""

import numpy as np

from grader.judge.client.errors import Comparison


def relation(comparison: Comparison) -> str | None:
    """A sentence about two arrays of one shape, if one holds that chance would not explain."""
    if not _is_real(comparison):
        return None
    got, expected = (np.asarray(side, dtype=np.float64) for side in (comparison.got, comparison.expected))
    with np.errstate(all="ignore"):
        return _arithmetic(got.ravel(), expected.ravel()) or _order(got, expected)


def shared_relation(comparisons: list[Comparison]) -> str | None:
    """The one factor or offset, if any, that explains several failures together."""
    if len(comparisons) < 2 or not all(map(_is_real, comparisons)):
        return None
    got = np.concatenate([np.ravel(comparison.got) for comparison in comparisons], dtype=np.float64)
    expected = np.concatenate([np.ravel(comparison.expected) for comparison in comparisons], dtype=np.float64)
    with np.errstate(all="ignore"):
        return _arithmetic(got, expected)


def _is_real(comparison: Comparison) -> bool:
    return comparison.differs is not None and not np.iscomplexobj(comparison.expected)


def _arithmetic(got: np.ndarray, expected: np.ndarray) -> str | None:
    if not (np.isfinite(got).all() and np.isfinite(expected).all()):
        return None
    if _same(got, -expected):
        return "Your result is the expected one negated: check the signs."
    # One value, or many alike, would be off by some factor and by some offset whatever the mistake.
    if _varied(expected[expected != 0]):
        factor = (got / expected)[np.nanargmax(np.abs(expected))]
        if factor != 0 and abs(factor - 1) > 1e-3 and _same(got, factor * expected):
            return f"Your values are the expected ones times {factor:.6g}: a constant factor."
    if _varied(expected):
        offset = (got - expected)[np.argmin(np.abs(expected))]
        if (
            offset != 0
            and (np.abs(got - expected - offset) <= 1e-6 * abs(offset) + 1e-12 * np.abs(expected)).all()
        ):
            sign = "plus" if offset > 0 else "minus"
            return f"Your values are the expected ones {sign} {abs(offset):.6g}: a constant offset."
    return None


def _order(got: np.ndarray, expected: np.ndarray) -> str | None:
    if expected.ndim == 0 or len(np.unique(expected)) < min(3, max(expected.size, 2)):
        return None
    if _same(got, expected[::-1]):
        return "Your values are the expected ones reversed."
    if _varied(expected[:-1]) and _same(got[1:], expected[:-1]):
        return "Your values are the expected ones shifted by one place: each comes one too late."
    if _varied(expected[1:]) and _same(got[:-1], expected[1:]):
        return "Your values are the expected ones shifted by one place: each comes one too early."
    return None


def _same(left: np.ndarray, right: np.ndarray) -> bool:
    return bool((np.abs(left - right) <= 1e-6 * np.abs(right)).all())


def _varied(values: np.ndarray) -> bool:
    return values.size > 1 and bool(np.ptp(values) > 1e-3 * np.abs(values).max())
