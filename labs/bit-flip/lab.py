"""Bit flipping (Andrychowicz et al. 2017): DQN with and without hindsight. A bit is −1 or 1."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from memory import Memory
from networks import Adam, Network

from grader.labs import Point, Trial

HIDDEN = 256
RATE = 1e-3
GAMMA = 0.98
BATCH = 128
EPISODES, UPDATES = 16, 40
"""In one cycle."""
EXPLORATION = 0.2
CAPACITY = 200_000
TEST_EVERY, TEST_EPISODES = 5, 100

Episode = tuple[np.ndarray, np.ndarray, np.ndarray]
"""T + 1 states, T actions, and the goal."""


def run(trial: Trial) -> Iterator[Point]:
    n, cycles = trial.options["n"], trial.options["cycles"]
    rng, test_rng = np.random.default_rng(trial.seed).spawn(2)
    agent = DQN(trial, rng)
    memory = Memory(CAPACITY)
    for cycle in count():
        if cycle % TEST_EVERY == 0 or cycle == cycles:
            tests = play(agent.online, n, TEST_EPISODES, 0, test_rng)
            success = np.mean([np.array_equal(states[-1], goal) for states, _, goal in tests])
            yield Point(cycle, float(success), progress=cycle / cycles)
        if cycle == cycles:
            return
        for episode in play(agent.online, n, EPISODES, EXPLORATION, rng):
            remember(trial, memory, episode, rng)
        agent.target.weights[:] = agent.online.weights
        for _ in range(UPDATES):
            agent.update(*memory.uniform(BATCH, rng))


def play(q: Network, n: int, episodes: int, exploration: float, rng: np.random.Generator) -> list[Episode]:
    """Play episodes side by side. Each ends at its goal or after n flips."""
    states = np.empty((episodes, n + 1, n), np.int8)
    actions = np.empty((episodes, n), int)
    states[:, 0], goals = rng.choice([-1, 1], (2, episodes, n))
    # An episode that began at its goal would have nothing to do.
    goals[(states[:, 0] == goals).all(axis=1), 0] *= -1
    for t in range(n):
        greedy = q(np.hstack([states[:, t], goals])).argmax(axis=1)
        explores = rng.random(episodes) < exploration
        actions[:, t] = np.where(explores, rng.integers(n, size=episodes), greedy)
        states[:, t + 1] = states[:, t]
        states[np.arange(episodes), t + 1, actions[:, t]] *= -1
    at_goal = (states == goals[:, None]).all(axis=2)
    lengths = np.where(at_goal.any(axis=1), at_goal.argmax(axis=1), n)
    return [(states[i, : T + 1], actions[i, :T], goals[i]) for i, T in enumerate(lengths)]


def remember(trial: Trial, memory: Memory, episode: Episode, rng: np.random.Generator) -> None:
    """Store each transition with the real goal and, under HER, again with each of k other goals."""
    states, actions, goal = episode
    steps = np.arange(len(actions))
    goals = [np.tile(goal, (len(steps), 1))]
    if trial.method == "her":
        sample_goals = trial.solution("her-goal-strategies").sample_goals
        achieved, k, strategy = states.astype(float), trial.options["k"], trial.options["strategy"]
        goals += [sample_goals(achieved, t, k, strategy, rng) for t in range(len(actions))]
        steps = np.concatenate([steps, steps.repeat(k)])
    memory.add(states[steps], actions[steps], states[steps + 1], np.vstack(goals).astype(np.int8))


class DQN:
    def __init__(self, trial: Trial, rng: np.random.Generator) -> None:
        n = trial.options["n"]
        self.online, self.target = (Network([2 * n, HIDDEN, n], rng) for _ in range(2))
        self._optimizer = Adam(self.online.weights, RATE)
        self._td_error = trial.solution("double-dqn-td-error").double_dqn_td_error

    def update(self, states: np.ndarray, actions: np.ndarray, after: np.ndarray, goals: np.ndarray) -> None:
        arrived = (after == goals).all(axis=1)
        rewards = np.where(arrived, 0.0, -1.0)
        q_next = self.target(np.hstack([after, goals]))
        q = self.online(np.hstack([states, goals]))
        # With one network both choosing and valuing the next action, Double DQN is plain DQN.
        td_errors = np.asarray(self._td_error(q, actions, rewards, arrived, q_next, q_next, GAMMA))
        by_q = np.zeros_like(q)
        by_q[np.arange(BATCH), actions] = -td_errors / BATCH
        self._optimizer.step(self.online.weight_gradient(by_q))
