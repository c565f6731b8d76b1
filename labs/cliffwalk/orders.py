"""Four orders in which to replay a fixed memory, each built from the student's solutions."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from grader.labs import Trial

EPSILON = 1e-4
UNSEEN = 1.0
"""The TD error that stands in until a transition is first replayed: about the largest that can occur."""
RERANK_EVERY = 10


class Order(Protocol):
    def draw(self) -> tuple[int, float]:
        """The transition to replay next, and its importance weight."""

    def record(self, index: int, td_error: float) -> None:
        """Take note of the TD error that a replay found."""


class Uniform:
    def __init__(self, trial: Trial, size: int, rng: np.random.Generator) -> None:
        self._size, self._rng = size, rng

    def draw(self) -> tuple[int, float]:
        return int(self._rng.random() * self._size), 1.0

    def record(self, index: int, td_error: float) -> None:
        pass


class Greedy:
    def __init__(self, trial: Trial, size: int, rng: np.random.Generator) -> None:
        self._queue = trial.solution("greedy-queue").GreedyQueue(size)
        for index in range(size):
            self.record(index, UNSEEN)

    def draw(self) -> tuple[int, float]:
        return self._queue.top(), 1.0

    def record(self, index: int, td_error: float) -> None:
        self._queue.update(index, abs(td_error))


class Proportional:
    def __init__(self, trial: Trial, size: int, rng: np.random.Generator) -> None:
        self._trial, self._rng = trial, rng
        self._priorities = trial.solution("td-priorities").proportional_priorities
        self._tree = trial.solution("sum-tree").SumTree(size)
        self._leaves = np.zeros(size)
        for index in range(size):
            self.record(index, UNSEEN)

    def draw(self) -> tuple[int, float]:
        total = self._tree.total()
        index = self._tree.find(self._rng.random() * total)
        return index, _weight(self._trial, self._leaves, total, index)

    def record(self, index: int, td_error: float) -> None:
        (priority,) = self._priorities(np.array([td_error]), EPSILON)
        leaf = self._leaves[index] = float(priority) ** self._trial.options["alpha"]
        self._tree.update(index, leaf)


class RankBased:
    """Sorting the memory for every update would take most of the time, so one ranking serves a few."""

    def __init__(self, trial: Trial, size: int, rng: np.random.Generator) -> None:
        self._trial, self._rng = trial, rng
        self._probabilities = trial.solution("rank-based-per").rank_probabilities
        self._td_errors = np.full(size, UNSEEN)
        self._drawn: list[tuple[int, float]] = []

    def draw(self) -> tuple[int, float]:
        if not self._drawn:
            probs = np.asarray(self._probabilities(self._td_errors, self._trial.options["alpha"]), float)
            indices = self._rng.choice(len(probs), RERANK_EVERY, p=probs / probs.sum())
            self._drawn = [(index, _weight(self._trial, probs, 1, index)) for index in indices]
        return self._drawn.pop()

    def record(self, index: int, td_error: float) -> None:
        self._td_errors[index] = td_error


def _weight(trial: Trial, shares: np.ndarray, total: float, index: int) -> float:
    """A transition's importance weight, on a scale where the rarest transition's is 1."""
    beta = trial.options["beta"]
    if beta == 0:
        return 1.0
    probs = np.array([shares[index], shares.min()]) / total
    return float(trial.solution("is-weights").is_weights(probs, len(shares), beta)[0])


ORDERS: dict[str, Callable[[Trial, int, np.random.Generator], Order]] = {
    "uniform": Uniform,
    "greedy": Greedy,
    "proportional": Proportional,
    "rank": RankBased,
}
