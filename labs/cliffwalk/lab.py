"""The Blind Cliffwalk (Schaul et al. 2016): the updates that Q-learning needs, as the chain grows."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from orders import ORDERS

from grader.labs import Point, Trial

STEP = 1 / 4
CONVERGED = 1e-3

Transition = tuple[int, int, float, int | None]
"""State, action, reward, and the next state or None."""


def run(trial: Trial) -> Iterator[Point]:
    longest = trial.options["n"]
    for n in range(2, longest + 1):
        # Each further state doubles the memory, and roughly the work.
        yield Point(n, updates_needed(trial, n), progress=2.0 ** (n - longest))


def every_transition(n: int) -> list[Transition]:
    """What happens in each of the 2ⁿ sequences of actions. The right action in state s is s mod 2."""
    memory: list[Transition] = []
    for actions in product((0, 1), repeat=n):
        for state, action in enumerate(actions):
            right = action == state % 2
            if not right or state == n - 1:
                memory.append((state, action, float(right), None))
                break
            memory.append((state, action, 0.0, state + 1))
    return memory


def true_values(n: int, gamma: float) -> np.ndarray:
    states = np.arange(n)
    values = np.zeros((n, 2))
    values[states, states % 2] = gamma ** (n - 1 - states)
    return values


class Values:
    """Q(s, a) as an entry of a table, plus one shared bias if `linear`."""

    def __init__(self, truth: np.ndarray, linear: bool, rng: np.random.Generator) -> None:
        self._table: list[list[float]] = rng.normal(0, 0.1, truth.shape).tolist()
        self._bias = rng.normal(0, 0.1) if linear else 0.0
        self._linear, self._truth, self._count = linear, truth.tolist(), truth.size
        # Two running sums give the error after every update without a pass over the table.
        errors = self._table - truth
        self._sum, self._squares = float(errors.sum()), float((errors**2).sum())

    def __call__(self, state: int, action: int) -> float:
        return self._table[state][action] + self._bias

    def best(self, state: int) -> float:
        return max(self._table[state]) + self._bias

    def nudge(self, state: int, action: int, change: float) -> None:
        error = self._table[state][action] - self._truth[state][action]
        self._sum += change
        self._squares += change * (2 * error + change)
        self._table[state][action] += change
        if self._linear:
            self._bias += change

    def mean_squared_error(self) -> float:
        return (self._squares + 2 * self._bias * self._sum) / self._count + self._bias**2


def updates_needed(trial: Trial, n: int) -> int:
    """Replay until Q is close to the truth, or give up after 50 passes' worth of updates and 1,000 more."""
    rng = np.random.default_rng([trial.seed, n])
    gamma = 1 - 1 / n
    transitions = every_transition(n)
    memory = [transitions[index] for index in rng.permutation(len(transitions))]
    q = Values(true_values(n, gamma), trial.options["values"] == "linear", rng)
    order = ORDERS[trial.method](trial, len(memory), rng)

    updates, limit = 0, 50 * len(memory) + 1000
    while updates < limit and q.mean_squared_error() >= CONVERGED:
        index, weight = order.draw()
        state, action, reward, following = memory[index]
        td_error = reward + (0 if following is None else gamma * q.best(following)) - q(state, action)
        q.nudge(state, action, STEP * weight * td_error)
        order.record(index, td_error)
        updates += 1
    return updates
