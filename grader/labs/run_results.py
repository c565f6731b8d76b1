"""Gathers the points of a run's trials into medians and quartiles."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from grader.labs.run_api import Drawing, Point


class Results:
    """What a run has found so far."""

    def __init__(self, methods: Sequence[str], seeds: int) -> None:
        self._values: dict[str, dict[float, dict[int, float]]] = {m: defaultdict(dict) for m in methods}
        self._curves: dict[str, dict[float, list[float]]] = {m: {} for m in methods}
        self._progress = {(method, seed): 0.0 for method in methods for seed in range(seeds)}
        self.drawings: dict[str, Drawing] = {}

    def add(self, method: str, seed: int, event: Point | Drawing | None) -> None:
        """Take in what a trial yielded, or None once it has ended."""
        if event is None:
            self._progress[method, seed] = 1
        elif isinstance(event, Drawing):
            # One seed's pictures are enough, and the last one then does not depend on timing.
            if seed == 0:
                self.drawings[event.title] = event
        else:
            self._progress[method, seed] = min(max(event.progress, 0), 1)
            values = self._values[method][event.x]
            values[seed] = event.y
            self._curves[method][event.x] = np.quantile(list(values.values()), [0.5, 0.25, 0.75]).tolist()

    def progress(self) -> float:
        return sum(self._progress.values()) / len(self._progress)

    def curve(self, method: str) -> dict[str, list[float]]:
        """At each x: the median `y` and the quartiles, over the `seeds` that have got there."""
        xs = sorted(self._curves[method])
        y, lower, upper = ([self._curves[method][x][part] for x in xs] for part in range(3))
        seeds: list[float] = [len(self._values[method][x]) for x in xs]
        return {"x": xs, "y": y, "lower": lower, "upper": upper, "seeds": seeds}

    def curves(self) -> dict[str, dict[str, list[float]]]:
        """Of the methods that have a point yet."""
        return {method: self.curve(method) for method, points in self._curves.items() if points}

    def rows(self) -> list[tuple[str, int, float, float]]:
        """Every point, as (method, seed, x, y)."""
        rows = []
        for method, curve in self._values.items():
            rows += sorted((method, seed, x, y) for x, values in curve.items() for seed, y in values.items())
        return rows

    def snapshot(self) -> dict[str, Any]:
        """For the page: `Snapshot` in web/src/lab."""
        drawings = [asdict(drawing) for drawing in self.drawings.values()]
        return {"progress": self.progress(), "curves": self.curves(), "drawings": drawings}
