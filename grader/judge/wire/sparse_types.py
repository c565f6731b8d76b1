"""SciPy's sparse arrays and matrices cross as copies, with their entries sorted and duplicates summed."""

from functools import partial
from typing import Any

from scipy import sparse

from grader.judge.wire.codec import MAX_ITEMS, Unsendable
from grader.judge.wire.data_types import DataType, array_from, array_parts

_SENT_AS = {"coo": "coo", "dok": "coo", "dia": "coo", "csr": "csr", "lil": "csr", "bsr": "csr", "csc": "csc"}
"""For each format, one that takes as much room, so that a short message never makes a large matrix."""


def _split(matrix: Any) -> list[Any]:
    if matrix.ndim != 2:
        raise Unsendable(f"a sparse array of shape {matrix.shape}, which is not a matrix")
    sent = matrix.asformat(_SENT_AS[matrix.format]).copy()
    sent.sum_duplicates()
    places = (sent.row, sent.col) if sent.format == "coo" else (sent.indices, sent.indptr)
    return [*map(int, sent.shape), *map(array_parts, (sent.data, *places))]


def _join(form: str, family: str, parts: list[Any]) -> Any:
    rows, columns, *arrays = parts
    data, first, second = (array_from(*array) for array in arrays)
    make = getattr(sparse, f"{_SENT_AS[form]}_{family}")
    if _SENT_AS[form] == "coo":
        matrix = make((data, (first, second)), shape=(rows, columns))
    else:
        matrix = make((data, first, second), shape=(rows, columns))
        # SciPy's compiled code trusts these, and its own check passes over a matrix with no entries.
        matrix.check_format(full_check=True)
        if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
            raise ValueError("the rows are out of order")
    if form == "dia" and len(set((matrix.col - matrix.row).tolist())) * columns > MAX_ITEMS + 8 * len(data):
        raise ValueError("too many diagonals")
    return matrix.asformat(form)


def _refill(old: Any, new: Any) -> None:
    vars(old).clear()
    vars(old).update(vars(new))


TYPES: dict[type, DataType] = {
    getattr(sparse, f"{form}_{family}"): DataType(
        f"sparse.{form}_{family}", _split, partial(_join, form, family), _refill
    )
    for form in _SENT_AS
    for family in ("array", "matrix")
}
