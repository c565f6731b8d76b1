"""Carries a `numpy.random.Generator` to a submission, and what was drawn from it back."""

import random
import struct
from typing import Any

import numpy as np

State = tuple[int, int, int, int, int]
_MAX_SPAWNED = 10_000
_STATE_WORDS = 624
_WORDS = struct.Struct(f"={_STATE_WORDS}I")


def is_copied(value: Any) -> bool:
    """Any other generator stays with the test, and the submission draws from it by callbacks."""
    if type(value) is not np.random.Generator or type(value.bit_generator) is not np.random.PCG64:
        return False
    return type(value.bit_generator.seed_seq) is np.random.SeedSequence


def describe(rng: np.random.Generator) -> tuple[Any, tuple[int, ...], State]:
    seeds: Any = rng.bit_generator.seed_seq
    entropy = seeds.entropy if type(seeds.entropy) is int else np.asarray(seeds.entropy).tolist()
    return tuple(entropy) if type(entropy) is list else entropy, seeds.spawn_key, state_of(rng)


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


class GlobalRngs:
    """Passes changes in the states of `random` and `numpy.random` between the two sides."""

    def __init__(self) -> None:
        self._last: dict[str, Any] = {}

    def take_changes(self) -> dict[str, Any]:
        """As JSON."""
        last, now = self._last, self.remember()
        return {name: [state[0].hex(), *state[1:]] for name, state in now.items() if state != last.get(name)}

    def remember(self) -> dict[str, Any]:
        _, words, spare = random.getstate()
        legacy: Any = np.random.get_state()
        self._last = {
            "random": (_WORDS.pack(*words[:-1]), words[-1], spare),
            "numpy": (legacy[1].tobytes(), legacy[2], legacy[4] if legacy[3] else None),
        }
        return self._last

    def apply(self, changes: dict[str, Any]) -> None:
        for name, (text, position, spare) in dict(changes).items():
            key = bytes.fromhex(text)
            # NumPy does not check the position, and a stream of zeros never gets past a rejection.
            if len(key) != _WORDS.size or not 0 <= position <= _STATE_WORDS or not any(key[4:]):
                raise ValueError("impossible state")
            if name == "random":
                random.setstate((3, (*_WORDS.unpack(key), position), None if spare is None else float(spare)))
            else:
                words = np.frombuffer(key, np.uint32)
                np.random.set_state(("MT19937", words, position, spare is not None, spare or 0.0))
        self.remember()
