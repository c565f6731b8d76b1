"""Runs a lab, in CPython and in Pyodide. The `run*` modules import only NumPy and the standard library."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

import numpy as np

from grader.labs.run_api import Circle, Drawing, Line, Point, Trial
from grader.labs.run_code import Code, LabError
from grader.labs.run_options import OptionError, check_options
from grader.labs.run_results import Results

REFRESH_SECONDS = 0.2

Event = tuple[str, int, Point | Drawing | None]
"""A method, a seed, and what that trial yielded: None once it has ended."""


@dataclass(frozen=True)
class Job:
    """A run of a lab, with everything checked."""

    lab: Mapping[str, Any]
    """As `Lab.payload` gives it."""
    methods: Mapping[str, Sequence[str]]
    """The problems of each chosen method."""
    options: Mapping[str, Any]
    solutions: Mapping[str, str]
    """Source by slug."""

    def empty_results(self) -> Results:
        return Results(list(self.methods), self.options["seeds"])


def choose_methods(lab: Mapping[str, Any], chosen: Sequence[str] = ()) -> dict[str, list[str]]:
    """The problems that each chosen method needs. Choosing none chooses all."""
    offered = {method["id"]: method["problems"] for method in lab["methods"]}
    for name in chosen:
        if name not in offered:
            raise OptionError(f"This lab has no method '{name}'; it has {', '.join(offered)}")
    return {name: problems for name, problems in offered.items() if name in chosen or not chosen}


def make_job(
    lab: Mapping[str, Any],
    solutions: Mapping[str, str],
    options: Mapping[str, object],
    methods: Sequence[str] = (),
) -> Job:
    chosen = choose_methods(lab, methods)
    missing = {slug: None for problems in chosen.values() for slug in problems if slug not in solutions}
    if missing:
        raise OptionError(f"This run needs a solution of {', '.join(missing)}")
    return Job(lab, chosen, check_options(lab["controls"], options), solutions)


def play(job: Job) -> Iterator[Event]:
    """Run trials seed by seed. A seed's methods take turns, so that their curves grow side by side."""
    code = Code(job.lab["sources"], job.solutions)
    with code.installed():
        try:
            for seed in range(job.options["seeds"]):
                yield from _in_turns([_play_trial(job, code, method, seed) for method in job.methods])
        except LabError:
            raise
        except (Exception, SystemExit) as error:
            raise code.blame(error) from error


def _in_turns(streams: list[Iterator[Event]]) -> Iterator[Event]:
    """A turn lasts until the trial's next Point."""
    while streams:
        stream = streams.pop(0)
        for event in stream:
            yield event
            if isinstance(event[2], Point):
                streams.append(stream)
                break


def _play_trial(job: Job, code: Code, method: str, seed: int) -> Iterator[Event]:
    path = job.lab["script"]

    @cache
    def solution(slug: str) -> ModuleType:
        if slug not in job.methods[method]:
            raise LabError(f"{path}: the method '{method}' uses {slug}, which lab.toml does not name for it")
        return code.solution(slug)

    script = import_module(PurePosixPath(path).stem)
    if not hasattr(script, "run"):
        raise LabError(f"{path}: a lab must define run(trial)")
    events = script.run(Trial(method, seed, dict(job.options), solution))
    if not isinstance(events, Iterable):
        raise LabError(f"{path}: run(trial) must be a generator: yield each Point")
    points = 0
    for event in events:
        plain = _plain(event, path)
        if isinstance(plain, Point):
            points += 1
            if job.lab["plot"]["log_y"] and plain.y <= 0:
                raise LabError(f"{path}: run(trial) yielded y = {plain.y}, which a log_y plot cannot show")
        yield method, seed, plain
    if not points:
        raise LabError(f"{path}: run(trial) yielded no Point for the method '{method}'")
    yield method, seed, None


def _plain(event: object, path: str) -> Point | Drawing:
    """The event with Python's own numbers, all finite, as JSON needs."""

    def number(value: Any) -> Any:
        if not math.isfinite(value):
            raise LabError(f"{path}: run(trial) yielded {value} in a {type(event).__name__}")
        return np.asarray(value).item()

    def shape(item: Circle | Line) -> Circle | Line:
        if isinstance(item, Line):
            return Line(item.label, [*map(number, item.x)], [*map(number, item.y)])
        return replace(item, x=number(item.x), y=number(item.y), radius=number(item.radius))

    if isinstance(event, Point):
        return Point(number(event.x), float(number(event.y)), number(event.progress))
    if isinstance(event, Drawing):
        left, bottom, right, top = map(number, event.bounds)
        return replace(event, bounds=(left, bottom, right, top), shapes=[*map(shape, event.shapes)])
    raise LabError(f"{path}: run(trial) yielded a {type(event).__name__}, not a Point or a Drawing")


def run_in_page(request: Mapping[str, Any], emit: Callable[[object], None]) -> str | None:
    """The page's entry: emits snapshots, and returns what went wrong, if something did."""
    try:
        job = make_job(request["lab"], request["solutions"], request["options"], request["methods"])
    except OptionError as error:
        return str(error)
    results, shown = job.empty_results(), -math.inf
    try:
        for method, seed, event in play(job):
            results.add(method, seed, event)
            # Drawings wait for the next Point, so that those made together are shown together.
            if isinstance(event, Point) and time.monotonic() - shown > REFRESH_SECONDS:
                emit(results.snapshot())
                shown = time.monotonic()
    except LabError as error:
        return str(error)
    finally:
        emit(results.snapshot())
    return None
