"""One line of the benchmarks' table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    measure: str
    figure: str
    """What was measured, in words and numbers."""
    target: str = ""
    met: bool | None = None
    """None where there is no target."""


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def speedup(measure: str, ours: float, peer: float, target: float | None = None) -> Row:
    """Compare two medians, in seconds."""
    figure = f"{peer / ours:.1f}× ({duration(ours)} against {duration(peer)})"
    if target is None:
        return Row(measure, figure)
    return Row(measure, figure, f"{target:g}×", peer / ours >= target)
