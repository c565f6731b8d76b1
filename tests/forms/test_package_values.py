"""Values of pandas and SciPy cross as equal copies, and nonsense in their place is refused."""

import datetime
import json
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from grader.judge.wire import codec
from grader.judge.wire.codec import BadMessage, Unsendable
from grader.judge.wire.package_types import add_package_types
from grader.judge.wire.reader import decode
from grader.judge.wire.snapshots import matches, same_data, snapshot
from grader.judge.wire.writer import encode

DAYS = pd.date_range("2024-03-30", periods=3, name="day")
COLUMNS = {
    "float": [1.5, np.nan, np.inf],
    "small": np.array([1, 2, 3], np.uint8),
    "bool": [True, False, True],
    "text": ["a", None, "é"],
    "string": pd.array(["a", None, ""], "string"),
    "objects": pd.array(["a", "b", "c"], object),
    "mixed": [[1], {"a": 2}, datetime.date(2024, 1, 1)],
    "nullable": pd.array([2**62 + 1, None, 3], "Int64"),
    "maybe": pd.array([True, None, False], "boolean"),
    "grade": pd.Categorical(["b", None, "a"], ["b", "a", "c"], ordered=True),
    "bins": pd.cut([1, 5, 9], 2),
    "naive": DAYS,
    "zoned": DAYS.tz_localize("Europe/Oslo"),
    "utc": DAYS.tz_localize("UTC"),
    "spans": pd.to_timedelta([1, None, 3], unit="s"),
    "months": pd.period_range("2024-01", periods=3, freq="M"),
    "ranges": pd.interval_range(0, 3),
}
TABLE = pd.DataFrame(
    {name: pd.Series(values, dtype=getattr(values, "dtype", None)) for name, values in COLUMNS.items()}
)
FRAMES = [
    TABLE,
    TABLE.iloc[:0],
    TABLE[[]],
    TABLE[["float", "float"]].iloc[::-1],
    TABLE.set_index(["text", "grade"]),
    TABLE.groupby("bool")[["float", "small"]].agg(["sum", "max"]),
    pd.DataFrame(),
]
SERIES = [
    *(TABLE.set_index(name)["small" if name == "float" else "float"] for name in COLUMNS),
    pd.Series([1, 2, 3], DAYS, name=("a", 1)),
    TABLE.iloc[0],
    TABLE.dtypes,
]
MATRICES = [
    getattr(sparse, f"{form}_{family}")(np.array([[0, 1.5, 0], [2, 0, 3]]))
    for form in ("coo", "csr", "csc", "lil", "dok", "dia", "bsr")
    for family in ("array", "matrix")
]


@pytest.fixture(autouse=True)
def package_types():
    add_package_types(["pandas", "scipy"])


def crossed(value):
    (copy,) = decode(encode(value))
    assert type(copy) is type(value)
    return copy


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_is_copied(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=True, check_exact=True)


@pytest.mark.parametrize("series", SERIES)
def test_a_series_is_copied(series):
    pd.testing.assert_series_equal(crossed(series), series, check_index_type=True)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_columns_array_and_items_are_copied(name):
    array = TABLE[name].array
    pd.testing.assert_extension_array_equal(crossed(array), array)
    assert [repr(crossed(item)) for item in array] == [repr(item) for item in array]


@pytest.mark.parametrize("matrix", MATRICES, ids=lambda matrix: type(matrix).__name__)
def test_a_sparse_matrix_is_copied(matrix):
    assert crossed(matrix).toarray().tolist() == matrix.toarray().tolist()


def test_what_cannot_be_copied_is_named():
    with pytest.raises(Unsendable, match="dtype Sparse"):
        encode(pd.Series([1], dtype="Sparse[int]"))


@pytest.mark.parametrize(
    "change",
    [
        "table.loc[0, 'float'] = 2",
        "table['new'] = 1",
        "table.index.name = 'row'",
        "table.columns = table.columns.str.upper()",
        "table['small'] = table['small'].astype(int)",
    ],
)
def test_a_snapshot_shows_a_change_and_no_reading(change):
    table = crossed(TABLE)
    before = snapshot(table)
    table.count(), table.groupby("bool").size(), table.sort_values("float")
    assert matches(table, before)
    exec(change)
    assert not matches(table, before, same_data)


def test_a_forged_message_gives_a_sound_value_or_is_refused():
    chance, refused = random.Random(0), 0
    nonsense = [None, -1, 2**40, "", "<U9999999", "|O8", "../../x", ["tuple"], ["range", 0, 2**60, 1]]
    for _ in range(600):
        message = encode(chance.choice(chance.choice([FRAMES, SERIES, MATRICES])))
        nodes, start = codec.split(message)
        buffers = bytearray(message[start:])
        if buffers and chance.random() < 0.5:
            buffers[chance.randrange(len(buffers))] = chance.choice([0x7F, 0xFF])
        else:
            node = nodes[1]
            while type(node[at := chance.randrange(1, len(node))]) is list and len(node[at]) > 1:
                node = node[at]
            node[at] = chance.choice(nonsense)
        header = json.dumps(nodes).encode()
        try:
            (value,) = decode(len(header).to_bytes(4, "little") + header + buffers)
        except BadMessage:
            refused += 1
            continue
        with suppress(ValueError, OverflowError, NotImplementedError, MemoryError):
            value.tocoo() if sparse.issparse(value) else value.iloc[::-1].index.tolist()
    assert refused > 150
