"""How a submission fails one test, as a little plain data that does not depend on how the code is written."""

import hashlib
import math
import re
import traceback
import zlib
from typing import Any

import numpy as np

from grader.judge.client.plain import Opaque, as_data, is_table
from grader.judge.feedback.behaviour import Fingerprint
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.relations import as_floats
from grader.judge.feedback.show import source
from grader.judge.spec import HIDDEN
from grader.judge.wire.error_info import Kind

_VALUES = 12
_PAIRS = 24
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d*)?(?:e[-+]?\d+)?")
_PARTICULARS = re.compile(r"(?:(?<=name )|(?<=variable ))'\w+'|[\w.]+\(\)|[-\d.]+|Did you .*")
_COMPARED = re.compile(r"\A.*|^assert .*|^Got\b.*(?:\n .*)*", re.MULTILINE)
"""The lines of a shared test's message that hold the submission's result."""


def fingerprint(failure: Failure, case: int, example: int) -> Fingerprint:
    frames = traceback.walk_tb(failure.error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename.endswith(HIDDEN)]
    found = Fingerprint(
        kind=failure.kind,
        unit=failure.unit,
        where=[case, example, len(failure.calls)],
        lines=lines or [failure.line],
        key=failure.key,
        values=[],
    )
    if failure.random:
        found["random"] = True
    if failure.kind is Kind.EXCEPTION:
        wording = _PARTICULARS.sub("", failure.summary.partition("\n")[0])
        found["error"] = zlib.crc32(wording.encode(errors="replace"))
    comparison = failure.comparison
    if comparison and failure.kind is Kind.DISTRIBUTION:
        found["values"], found["draws"] = comparison.got.tolist(), failure.draws
    elif comparison and (arrays := as_floats(comparison)):
        _add_elements(found, *arrays, np.asarray(comparison.differs))
    elif words := _words_of_output(failure):
        _add_elements(found, *words, words[0] != words[1])
    elif comparison or (failure.kind is Kind.ASSERTION and failure.call):
        _add_outline(found, comparison.got if comparison else failure.call and failure.call.result)
    elif failure.kind is Kind.ASSERTION and failure.source is not None:
        text = "\n".join(_COMPARED.findall(failure.summary))
        _add_outline(found, (_NUMBER.sub("", text), [float(number) for number in _NUMBER.findall(text)]))
    return found


def _add_elements(found: Fingerprint, got: np.ndarray, expected: np.ndarray, differs: np.ndarray) -> None:
    wrong, right = got[differs], expected[differs]
    if not np.isfinite(wrong).all():
        found["kind"] = Kind.NOT_FINITE
    elif np.allclose(np.sort(wrong), np.sort(right), rtol=1e-6, atol=0):
        found["manner"] = "reordered"
    elif np.allclose(wrong, right, rtol=1e-3, atol=0) and (right != right.round()).all():
        found["manner"] = "close"
    if found.get("random"):
        # Another right way to draw meets other inputs, so keep which wrong value goes with which right one.
        right, wrong = np.unique([right, wrong], axis=1)[:, :_PAIRS]
    else:
        found["key"], found["places"] = str(got.shape), np.flatnonzero(differs)[:_VALUES].tolist()
        if wrong.size > _VALUES:
            (found["rest"],) = _stored([_checksum(wrong[_VALUES:])])
        right, wrong = right[:_VALUES], wrong[:_VALUES]
    found["values"], found["expected"] = _stored(wrong), _stored(right)


def _add_outline(found: Fingerprint, result: Any) -> None:
    numbers: list[float] = []
    found["key"] = _outline(as_data(result), numbers)
    if not all(map(math.isfinite, numbers)):
        found["kind"] = Kind.NOT_FINITE
    if not found.get("random"):
        found["values"] = _stored(numbers[: 4 * _VALUES])


def _words_of_output(failure: Failure) -> tuple[np.ndarray, np.ndarray] | None:
    """A number for each word that a program printed, and should have, if only some words are wrong."""
    got, expected = ((text or "").split() for text in (failure.output, failure.expected_output))
    if len(got) != len(expected) or got == expected:
        return None
    return _hashes(got), _hashes(expected)


def _hashes(words: list[str]) -> np.ndarray:
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.float64)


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
            numbers += flat[:_VALUES].tolist()
            if flat.size > _VALUES:
                numbers.append(_checksum(flat[_VALUES:]))
            return str(array.shape)
    if isinstance(value, tuple | list) and depth < 2:
        return f"[{', '.join(_outline(part, numbers, depth + 1) for part in value[:4])}]"
    if isinstance(value, str):
        return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:12]
    if isinstance(value, dict | set | frozenset):
        items = value.items() if isinstance(value, dict) else value
        return _outline(" ".join(sorted(source(item, {}) for item in items)), numbers)
    return type(value).__name__


def _checksum(values: np.ndarray) -> float:
    with np.errstate(all="ignore"):
        return float(np.abs(values) @ np.linspace(1, 2, values.size))


def _stored(values: np.ndarray | list[float]) -> list[float]:
    """JSON has no NaN or infinity, and the page downloads every digit."""
    return [float(f"{value:.10g}") if abs(value) < 1e308 else 0.0 for value in values]
