"""SAC swings a pendulum up, with five kinds of replay, and with noise in the rewards if asked."""

from collections.abc import Iterator

import numpy as np
import pendulum
from memory import Memory
from replays import REPLAYS
from sac import SAC

from grader.labs import Point, Trial

TEST_ANGLES = np.linspace(-np.pi, np.pi, 10, endpoint=False)
SPARSE_SHARE = 0.05


def run(trial: Trial) -> Iterator[Point]:
    options = trial.options
    rng, world_rng = np.random.default_rng(trial.seed).spawn(2)
    agent = SAC(trial, 3, rng)
    memory = Memory(options["capacity"])
    replay = REPLAYS[trial.method](trial, memory, rng)
    updates = round(pendulum.STEPS * options["updates_per_step"])

    yield Point(0, average_return(agent), progress=0)
    for episode in range(1, options["episodes"] + 1):
        start = world_rng.uniform(-np.pi, np.pi, 1), world_rng.uniform(-1, 1, 1)
        seen, actions, rewards = (part[:, 0] for part in pendulum.play(agent.explore, *start))
        rewards += options["noise_size"] * noise(options["noise"], len(rewards), world_rng)
        replay.stored(memory.add(seen[:-1], actions, rewards, seen[1:]))
        # ERE needs an episode's updates in one block, so every method gets them that way.
        for k in range(1, updates + 1):
            slots = replay.draw(episode, k, updates)
            replay.replayed(slots, agent.update(memory[slots], replay.loss_gradient))
        yield Point(episode * pendulum.STEPS, average_return(agent), progress=episode / options["episodes"])


def noise(kind: str, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each kind but "none" has mean 0 and standard deviation 1, so that only their shapes differ."""
    if kind == "gaussian":
        return rng.standard_normal(count)
    if kind == "uniform":
        return rng.uniform(-(3**0.5), 3**0.5, count)
    if kind == "sparse":
        signs = rng.choice([-1, 0, 1], count, p=[SPARSE_SHARE / 2, 1 - SPARSE_SHARE, SPARSE_SHARE / 2])
        return np.asarray(signs / SPARSE_SHARE**0.5)
    return np.zeros(count)


def average_return(agent: SAC) -> float:
    """The true return of the policy without its exploration, from rest at ten angles around the circle."""
    *_, rewards = pendulum.play(agent.act, TEST_ANGLES, np.zeros_like(TEST_ANGLES))
    return float(rewards.sum(axis=0).mean())
