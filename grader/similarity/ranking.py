"""Scores pairs by the runs of tokens that they share. A run counts for more the fewer submissions have it."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.course import Problem
from grader.similarity.tokens import Token, streams, text_of

RUN_LENGTHS = (4, 9)
NEAREST = 10
"""A pair is listed if either is among the other's nearest so many."""
FEW = 5
"""What no more than this many submissions share is never taken for common to the class."""
ENOUGH_RUNS = 60
"""A pair that shares less than this many rare runs gets a lower score, however alike the two are."""
ENOUGH_TOKENS = 80
"""A problem is too short to judge if the median submission adds fewer tokens to the starter."""

Progress = Callable[[int, int], None]


class Pair(NamedTuple):
    a: int
    b: int
    """Places in the list of submissions."""
    score: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    """Most alike first."""
    is_too_short: bool
    unread: list[int]
    """The submissions in which no Python was found."""
    _codes: Sequence[str]
    _weights: dict[int, float]

    def matching_lines(self, pair: Pair) -> tuple[list[int], list[int]]:
        """For each of the two, the lines that lie mostly within long runs which count and which both have."""
        sides = [streams(text_of(self._codes[place])) for place in (pair.a, pair.b)]
        runs = [{run for stream in side for run in _runs(stream, RUN_LENGTHS[-1])} for side in sides]
        shared = runs[0] & runs[1] & self._weights.keys()
        return _lines_within(sides[0], shared), _lines_within(sides[1], shared)


def compare(
    problem: Problem,
    codes: Sequence[str],
    authors: Sequence[Hashable] | None = None,
    progress: Progress = lambda done, total: None,
) -> Comparison:
    """Two files of one author are no pair."""
    provided = (
        data.decode("utf-8-sig", "replace") for name, data in problem.provided.items() if name.endswith(".py")
    )
    given = set().union(*(_all_runs(streams(text)) for text in (problem.starter, *provided)))
    own, unread, sizes = [], [], []
    for place, code in enumerate(codes):
        found = streams(text_of(code))
        own.append(_all_runs(found) - given)
        if any(found):
            sizes.append(sum(run not in given for stream in found for run in _runs(stream, RUN_LENGTHS[0])))
        else:
            unread.append(place)
        progress(place + 1, 2 * len(codes))
    counts = Counter(run for runs in own for run in runs)
    most = max(FEW, len(sizes) / 2)
    weights = {run: math.log((len(sizes) + 1) / count) for run, count in counts.items() if count <= most}
    least = ENOUGH_RUNS * math.log((max(2, len(sizes)) + 1) / 2)
    pairs = {}
    for place, scores in enumerate(_scores(own, weights, counts, least)):
        for other in _nearest(scores, place, authors or range(len(codes))):
            pairs[min(place, other), max(place, other)] = round(float(scores[other]), 4)
        progress(len(codes) + place + 1, 2 * len(codes))
    ranked = sorted(
        (Pair(a, b, score) for (a, b), score in pairs.items()), key=lambda pair: (-pair.score, pair)
    )
    return Comparison(ranked, statistics.median(sizes or [0]) < ENOUGH_TOKENS, unread, codes, weights)


def _scores(
    own: list[set[int]], weights: dict[int, float], counts: Counter[int], least: float
) -> Iterator[np.ndarray]:
    """For each submission, its score with every one: the cosine of their weighted runs."""
    holders = defaultdict(list)
    for place, runs in enumerate(own):
        for run in runs:
            if run in weights and counts[run] > 1:
                holders[run].append(place)
    arrays = {run: np.array(places) for run, places in holders.items()}
    masses = np.array([sum(weights.get(run, 0) for run in runs) for runs in own])
    for place, runs in enumerate(own):
        shared = np.zeros(len(own))
        for run in runs & arrays.keys():
            shared[arrays[run]] += weights[run]
        yield shared / np.maximum(np.sqrt(masses * masses[place]), least)


def _nearest(scores: np.ndarray, place: int, authors: Sequence[Hashable]) -> list[int]:
    found: list[int] = []
    for other in np.argsort(-scores, kind="stable").tolist():
        if len(found) == NEAREST or scores[other] <= 0:
            break
        if authors[other] != authors[place]:
            found.append(other)
    return found


def _all_runs(found: Iterable[list[Token]]) -> set[int]:
    return {run for stream in found for length in RUN_LENGTHS for run in _runs(stream, length)}


def _runs(stream: list[Token], length: int) -> Iterator[int]:
    """A hash for each start. A name stands as the distance back to its last use within the run."""
    labels, last_use, gaps = [token.label for token in stream], dict[str, int](), []
    for place, token in enumerate(stream):
        gaps.append(place - last_use.get(token.name, place) if token.name else 0)
        last_use[token.name] = place
    for start in range(len(stream) - length + 1):
        within = [gap * (gap <= offset) for offset, gap in enumerate(gaps[start : start + length])]
        yield hash((*labels[start : start + length], *within))


def _lines_within(side: list[list[Token]], shared: set[int]) -> list[int]:
    length, inside, every = RUN_LENGTHS[-1], Counter[int](), Counter[int]()
    for stream in side:
        starts = [start for start, run in enumerate(_runs(stream, length)) if run in shared]
        inside.update(stream[place].line for place in {start + n for start in starts for n in range(length)})
        every.update(token.line for token in stream)
    return sorted(line for line, count in inside.items() if 2 * count > every[line])
