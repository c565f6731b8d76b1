"""The Report: the one result type. Every view and export is a function of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

Verdict = Literal["passed", "failed", "invalid", "grader_error"]
Status = Literal["passed", "failed", "error", "timeout", "memory", "crashed", "skipped"]
Runtime = Literal["native", "pyodide"]


@dataclass
class Shown:
    """A value as text. `marks` are the [start, end) ranges, in code points, that differ."""

    shape: str
    text: str
    marks: list[list[int]] = field(default_factory=list)


@dataclass
class Frame:
    """One line of the submission in a traceback."""

    line: int
    function: str
    source: str


@dataclass
class Detail:
    """The parts of a failed test's message, for views that lay them out themselves."""

    summary: str
    call: str | None = None
    got: Shown | None = None
    expected: Shown | None = None
    note: str | None = None
    frames: list[Frame] = field(default_factory=list)
    script: str | None = None
    """Source that reproduces the failure when it runs after the submission. `call` is only for reading."""
    stdin: str | None = None
    """The input, where the file was run as a program."""

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        shown = {side: Shown(**data[side]) for side in ("got", "expected") if data.get(side)}
        return cls(**{**data, **shown, "frames": [Frame(**frame) for frame in data["frames"]]})


@dataclass
class Notice:
    """A part of the file that was skipped. In a notebook, `line` counts from the top of `cell`."""

    line: int
    cell: int | None
    message: str

    def __str__(self) -> str:
        return f"{_place(self.cell, self.line).capitalize()}: {self.message}"


@dataclass
class Cell:
    """Where a notebook's code cell starts, in the text that its cells were joined into."""

    number: int
    line: int


def cell_and_line(line: int, cells: list[Cell]) -> tuple[int | None, int]:
    """The cell that holds a line of the joined text, if any, and the line within that cell."""
    cell = next((cell for cell in reversed(cells) if cell.line <= line), None)
    return (cell.number, line - cell.line + 1) if cell else (None, line)


def place_of(line: int, cells: list[Cell]) -> str:
    """Such as "line 12", or "cell 3, line 2"."""
    return _place(*cell_and_line(line, cells))


def _place(cell: int | None, line: int) -> str:
    return f"line {line}" if cell is None else f"cell {cell}, line {line}"


@dataclass(frozen=True)
class TestInfo:
    """What is known of a test before it runs."""

    __test__ = False

    id: str
    title: str
    max_points: float
    secret: bool


@dataclass
class TestResult:
    __test__ = False

    id: str
    title: str
    status: Status
    points: float
    max_points: float
    secret: bool
    message: str | None = None
    detail: Detail | None = None

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        detail = data.get("detail")
        return cls(**{**data, "detail": Detail.from_dict(detail) if detail else None})


@dataclass(kw_only=True)
class Report:
    schema: int = 1
    problem: str
    problem_version: str
    runtime: Runtime
    verdict: Verdict
    score: float | None
    max_score: float
    message: str | None = None
    hint: str | None = None
    mistake: str | None = None
    """The name of the known mistake whose advice `hint` is."""
    line: int | None = None
    column: int | None = None
    """Where, counting from 1, an `invalid` submission failed to load."""
    notices: list[Notice] = field(default_factory=list)
    suspect_lines: list[int] = field(default_factory=list)
    """Empty unless they were searched for."""
    cells: list[Cell] = field(default_factory=list)
    """For a notebook. All line numbers but those of notices count through its joined cells."""
    output: str = ""
    tests: list[TestResult] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = plain(self)
        return result

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        notices = [Notice(**notice) for notice in data.get("notices", ())]
        tests = [TestResult.from_dict(test) for test in data["tests"]]
        cells = [Cell(**cell) for cell in data.get("cells", ())]
        return cls(**{**data, "notices": notices, "cells": cells, "tests": tests})

    @classmethod
    def grader_error(cls, problem: str, version: str, runtime: Runtime, message: str) -> Self:
        return cls(
            problem=problem,
            problem_version=version,
            runtime=runtime,
            verdict="grader_error",
            score=None,
            max_score=0,
            message=message,
        )


def plain(value: Any) -> Any:
    """`dataclasses.asdict` without its deep copies, which cost more than a small test does."""
    if type(value) is list:
        return [plain(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        return {name: plain(item) for name, item in vars(value).items()}
    return value
