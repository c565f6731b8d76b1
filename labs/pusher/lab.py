"""Pushing a box to a goal: DDPG with and without hindsight."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import arena
import numpy as np
from ddpg import DDPG
from memory import Memory

from grader.labs import Circle, Drawing, Line, Point, Trial

BATCH = 128
EPISODES, UPDATES = 16, 40
"""In one cycle."""
CAPACITY = 200_000
TEST_EPISODES = 100
GOAL_RADIUS = 0.7
"""For the drawings alone: the solutions say when the goal is reached."""


class Episode(NamedTuple):
    states: np.ndarray
    """One more than there are actions."""
    actions: np.ndarray
    rewards: np.ndarray

    @property
    def succeeded(self) -> bool:
        return bool(self.rewards[-1] == 0)

    @property
    def box_travel(self) -> float:
        return float(np.hypot(*(self.states[-1, 2:4] - self.states[0, 2:4])))


def run(trial: Trial) -> Iterator[Point | Drawing]:
    cycles = trial.options["cycles"]
    rng, test_rng = np.random.default_rng(trial.seed).spawn(2)
    inputs = observe(trial, np.zeros((1, 6)), 0).shape[1]
    agent = DDPG(inputs, trial.options["actor_rate"], rng)
    memory = Memory(CAPACITY)
    for cycle in count():
        # The early tests are there so that a curve shows at once.
        if cycle % 5 == 0 or cycle in (1, 2, cycles):
            tests = play(trial, agent.act, TEST_EPISODES, test_rng)
            yield Point(cycle, sum(test.succeeded for test in tests) / len(tests), progress=cycle / cycles)
        if cycle == cycles:
            return
        episodes = play(trial, agent.explore, EPISODES, rng)
        for episode in episodes:
            remember(trial, memory, episode)
            if trial.method == "her":
                remember(trial, memory, until_success(relabel(trial, episode)))
        if trial.method == "her" and cycle % 5 == 0:
            yield from draw_a_failure(trial, episodes, cycle)
        agent.refresh_targets()
        for _ in range(UPDATES):
            agent.update(*memory.uniform(BATCH, rng))


def observe(trial: Trial, states: np.ndarray, steps_taken: int | np.ndarray) -> np.ndarray:
    """What the networks see. It includes the time, since the rewards depend on it."""
    time = np.broadcast_to(2 * steps_taken / arena.MAX_STEPS - 1, len(states))
    seen = [states - arena.SIDE / 2, time]
    if trial.options["inputs"] == "offsets":
        seen += [states[:, 2:4] - states[:, 0:2], states[:, 4:6] - states[:, 2:4]]
    return np.column_stack(seen)


def play(
    trial: Trial, policy: Callable[[np.ndarray], np.ndarray], episodes: int, rng: np.random.Generator
) -> list[Episode]:
    """Play episodes side by side."""
    outcome = trial.solution("pusher-outcome").pusher_outcome
    states = np.zeros((episodes, arena.MAX_STEPS + 1, 6))
    actions, rewards = np.zeros((episodes, arena.MAX_STEPS, 2)), np.zeros((episodes, arena.MAX_STEPS))
    states[:, 0] = arena.start(episodes, rng)
    lengths, done = np.zeros(episodes, int), np.zeros(episodes, bool)
    for t in range(arena.MAX_STEPS):
        live = np.flatnonzero(~done)
        actions[live, t] = policy(observe(trial, states[live, t], t))
        states[live, t + 1] = arena.move(states[live, t], actions[live, t])
        lengths[live] += 1
        for i in live:
            rewards[i, t], done[i] = outcome(states[i, t + 1], t + 1, arena.MAX_STEPS)
    return [Episode(states[i, : T + 1], actions[i, :T], rewards[i, :T]) for i, T in enumerate(lengths)]


def relabel(trial: Trial, episode: Episode) -> Episode:
    apply_hindsight = trial.solution("her-apply-hindsight").apply_hindsight
    *states, last = episode.states
    her_states, her_rewards = apply_hindsight(states, list(episode.actions), last)
    return Episode(np.asarray(her_states, float), episode.actions, np.asarray(her_rewards, float))


def until_success(episode: Episode) -> Episode:
    """A real episode ends at its first success, so a relabelled one is stored only that far."""
    T = int(np.argmax(episode.rewards == 0)) + 1
    return Episode(episode.states[: T + 1], episode.actions[:T], episode.rewards[:T])


def remember(trial: Trial, memory: Memory, episode: Episode) -> None:
    steps = np.arange(len(episode.states))
    seen = observe(trial, episode.states, steps)
    memory.add(seen[:-1], episode.actions, episode.rewards, seen[1:], steps[1:] == steps[-1])


def draw_a_failure(trial: Trial, episodes: list[Episode], cycle: int) -> Iterator[Drawing]:
    """Of the episodes that failed, show the one that moved the box furthest."""
    if failures := [episode for episode in episodes if not episode.succeeded]:
        episode = max(failures, key=lambda failure: failure.box_travel)
        yield draw("As it happened", f"A failed episode of cycle {cycle + 1}.", episode)
        yield draw("After relabelling", "The same moves, with hindsight's goal.", relabel(trial, episode))


def draw(title: str, caption: str, episode: Episode) -> Drawing:
    pusher_x, pusher_y, box_x, box_y, goal_x, goal_y = episode.states.T.tolist()
    shapes: list[Circle | Line] = [
        Line("Pusher", pusher_x, pusher_y),
        Line("Box", box_x, box_y),
        Circle("Pusher", pusher_x[-1], pusher_y[-1], arena.RADIUS),
        Circle("Box", box_x[-1], box_y[-1], arena.RADIUS),
        Circle("Goal", goal_x[-1], goal_y[-1], GOAL_RADIUS, filled=False),
    ]
    caption += f" Rewarded steps: {np.sum(episode.rewards == 0)} of {len(episode.rewards)}."
    return Drawing(title, caption, (0, 0, arena.SIDE, arena.SIDE), shapes)
