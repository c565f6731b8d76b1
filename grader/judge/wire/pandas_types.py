"""The types of pandas that cross as copies.

A column is one tuple of values that cannot change, so that two snapshots of a table can be compared.
"""

import datetime
import re
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from grader.judge.wire.codec import Unsendable
from grader.judge.wire.data_types import DataType, array_from, array_parts

_NULLABLE = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean|str|string")


def _column_parts(values: Any) -> tuple[Any, ...]:
    """Of a Series, an Index or one of pandas' arrays."""
    dtype, array = values.dtype, getattr(values, "array", values)
    if type(values) is pd.arrays.NumpyExtensionArray:
        dtype = dtype.numpy_dtype
    if isinstance(dtype, np.dtype):
        return (
            ("objects", *array.to_numpy()) if dtype.hasobject else ("numpy", *array_parts(array.to_numpy()))
        )
    if isinstance(dtype, pd.CategoricalDtype):
        return "category", dtype.categories, bool(dtype.ordered), *array_parts(array.codes)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return "zoned", _zone_part(dtype.tz), *array_parts(array.tz_convert(None).to_numpy())
    if isinstance(dtype, pd.PeriodDtype):
        return "period", array.freqstr, *array_parts(array.asi8)
    if isinstance(dtype, pd.IntervalDtype):
        return "interval", array.closed, array.left, array.right
    if not _NULLABLE.fullmatch(dtype.name):
        raise Unsendable(f"a pandas column of dtype {dtype}")
    return "nullable", dtype.name, *array.to_numpy(object, na_value=None)


def _column(parts: Any) -> Any:
    match parts:
        case ("objects", *items):
            return np.fromiter(items, object, len(items))
        case ("numpy", *array):
            return array_from(*array)
        case ("category", pd.Index() as categories, bool(ordered), *codes):
            return pd.Categorical.from_codes(array_from(*codes), categories, ordered)
        case ("zoned", zone, *times):
            return pd.DatetimeIndex(array_from(*times)).tz_localize("UTC").tz_convert(_zone(zone)).array
        case ("period", str(frequency), *ordinals):
            return pd.arrays.PeriodArray(array_from(*ordinals), pd.PeriodDtype(frequency))
        case ("interval", str(closed), pd.Index() as left, pd.Index() as right):
            return pd.arrays.IntervalArray.from_arrays(left, right, closed)
        case ("nullable", str(name), *items) if _NULLABLE.fullmatch(name):
            return pd.array(np.fromiter(items, object, len(items)), name)
    raise ValueError("unknown column")


def _zone_part(zone: Any) -> Any:
    """Before pandas 3, a zone that is given by name is one of pytz's."""
    if zone is None or type(zone) is datetime.timezone:
        return zone
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return name, type(zone) is ZoneInfo
    if (offset := zone.utcoffset(None)) is None:
        raise Unsendable(f"a time in the zone {zone!r}")
    return datetime.timezone(offset)


def _zone(part: Any) -> Any:
    match part:
        case None | datetime.timezone():
            return part
        case (str(name), is_zone_info):
            zone = ZoneInfo(name)  # It refuses a name that leads to any other file.
            return zone if is_zone_info is True else name
    raise ValueError("unknown zone")


def _index_parts(index: Any) -> list[Any]:
    if type(index) is pd.RangeIndex:
        return ["range", index.name, range(index.start, index.stop, index.step)]
    if type(index) is pd.MultiIndex:
        return ["levels", tuple(index.names), tuple(index.levels), *map(array_parts, index.codes)]
    has_frequency = type(index) in (pd.DatetimeIndex, pd.TimedeltaIndex)
    return ["values", index.name, _column_parts(index), index.freqstr if has_frequency else None]


def _index(parts: list[Any]) -> Any:
    match parts:
        case ["range", name, range() as span]:
            return pd.RangeIndex.from_range(span, name)
        case ["levels", tuple(names), tuple(levels), *codes] if all(map(_is_index, levels)):
            return pd.MultiIndex(levels, [array_from(*code) for code in codes], names=names)
        case ["values", name, column, None | str() as frequency]:
            values = _column(column)
            index = pd.Index(values, values.dtype, name=name, tupleize_cols=False)
            return index if frequency is None else type(index)(index, freq=frequency)
    raise ValueError("unknown index")


def _is_index(value: Any) -> bool:
    return issubclass(type(value), pd.Index)


def _series_parts(series: Any) -> list[Any]:
    # An index can be renamed in place, so a snapshot holds its parts and not the index itself.
    return [series.name, tuple(_index_parts(series.index)), _column_parts(series)]


def _series(parts: list[Any]) -> Any:
    name, index, column = parts
    values = _column(column)
    return pd.Series(values, _index(index), values.dtype, name, copy=False)


def _frame_parts(frame: Any) -> list[Any]:
    axes = (tuple(_index_parts(axis)) for axis in frame.axes)
    return [*axes, *(_column_parts(column) for _, column in frame.items())]


def _frame(parts: list[Any]) -> Any:
    index, labels, columns = _index(parts[0]), _index(parts[1]), {}
    positions = pd.RangeIndex(len(index))
    for place, values in enumerate(map(_column, parts[2:])):
        columns[place] = pd.Series(values, positions, values.dtype, copy=False)
    frame = pd.DataFrame(columns, positions)
    frame.index, frame.columns = index, labels
    return frame


def _refill(old: Any, new: Any) -> None:
    """As pandas' own methods do with `inplace=True`."""
    old._update_inplace(new)
    if type(old) is pd.Series:
        old.name = new.name


def _timestamp(parts: list[Any]) -> Any:
    match parts:
        case [np.datetime64() as time, None]:
            return pd.Timestamp(time)
        case [np.datetime64() as time, zone]:
            return pd.Timestamp(time).tz_localize("UTC").tz_convert(_zone(zone))
    raise ValueError("unknown time")


def _array(values: Any) -> Any:
    return pd.Series(values, dtype=values.dtype).array


def _subclasses(kind: type) -> list[type]:
    direct: list[type] = kind.__subclasses__()
    below = [lower for sub in direct if sub.__module__.startswith("pandas") for lower in _subclasses(sub)]
    return [kind, *below]


_INDEX = DataType("pandas.Index", _index_parts, _index)
_ARRAY = DataType("pandas.array", lambda array: [_column_parts(array)], lambda parts: _array(_column(*parts)))
_DTYPE = DataType(
    "pandas.dtype", lambda dtype: [_column_parts(pd.array([], dtype))], lambda parts: _column(*parts).dtype
)
_SCALAR = DataType(
    "pandas.scalar", lambda value: [_column_parts(pd.Series([value]))], lambda p: _array(_column(*p))[0]
)
TYPES: dict[type, DataType] = {
    pd.DataFrame: DataType("pandas.DataFrame", _frame_parts, _frame, _refill),
    pd.Series: DataType("pandas.Series", _series_parts, _series, _refill),
    pd.Timestamp: DataType("pandas.Timestamp", lambda time: [time.asm8, _zone_part(time.tz)], _timestamp),
    type(pd.NA): DataType("pandas.NA", lambda _: [], lambda _: pd.NA),
    type(pd.NaT): DataType("pandas.NaT", lambda _: [], lambda _: pd.NaT),
    **dict.fromkeys((pd.Timedelta, pd.Period, pd.Interval), _SCALAR),
    **dict.fromkeys(_subclasses(pd.Index), _INDEX),
    **dict.fromkeys(_subclasses(pd.api.extensions.ExtensionArray), _ARRAY),
    **dict.fromkeys(_subclasses(pd.api.extensions.ExtensionDtype), _DTYPE),
}
