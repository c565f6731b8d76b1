"""What a lab's `run(trial)` is given, and what it yields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Trial:
    """One method, run on one seed."""

    method: str
    seed: int
    options: Mapping[str, Any]
    """The value of each control, by name."""
    solution: Callable[[str], ModuleType]
    """The solution of a problem that lab.toml names, by slug."""


@dataclass(frozen=True)
class Point:
    """The next point of a trial's curve. Every seed should give the same values of x."""

    x: float
    y: float
    progress: float
    """How much of the trial is done, from 0 to 1."""


@dataclass(frozen=True)
class Circle:
    label: str
    """Shapes with one label share a colour and an entry in the legend."""
    x: float
    y: float
    radius: float
    filled: bool = True


@dataclass(frozen=True)
class Line:
    label: str
    x: Sequence[float]
    y: Sequence[float]


@dataclass(frozen=True)
class Drawing:
    """A picture beside the plot. It replaces the last one with the same title."""

    title: str
    caption: str
    bounds: tuple[float, float, float, float]
    """Left, bottom, right, top."""
    shapes: Sequence[Circle | Line]
