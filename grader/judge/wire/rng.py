"""Carries a `numpy.random.Generator` to a submission, and what was drawn from it back."""

from typing import Any

import numpy as np

State = tuple[int, int, int, int, int]
_MAX_SPAWNED = 10_000


def describe(rng: np.random.Generator) -> tuple[Any, tuple[int, ...], State]:
    seeds: Any = rng.bit_generator.seed_seq
    if type(rng.bit_generator) is not np.random.PCG64:
        raise TypeError("Pass a submission only generators made by np.random.default_rng")
    return seeds.entropy, seeds.spawn_key, state_of(rng)


def rebuild(entropy: Any, spawn_key: tuple[int, ...], state: State) -> np.random.Generator:
    seeds = np.random.SeedSequence(entropy, spawn_key=spawn_key, n_children_spawned=state[-1])
    rng = np.random.Generator(np.random.PCG64(seeds))
    advance(rng, state)
    return rng


def state_of(rng: np.random.Generator) -> State:
    bits: Any = rng.bit_generator
    state = bits.state
    core = state["state"]
    return (
        core["state"],
        core["inc"],
        state["has_uint32"],
        state["uinteger"],
        bits.seed_seq.n_children_spawned,
    )


def advance(rng: np.random.Generator, state: State) -> None:
    bits: Any = rng.bit_generator
    position, increment, has_spare, spare, spawned = state
    bits.state = {
        "bit_generator": "PCG64",
        # With an even increment the stream can stand still, and a test that draws from it would hang.
        "state": {"state": position, "inc": increment | 1},
        "has_uint32": has_spare,
        "uinteger": spare,
    }
    if (behind := spawned - bits.seed_seq.n_children_spawned) > 0:
        bits.seed_seq.spawn(min(behind, _MAX_SPAWNED))
