"""Walks a table of rules, and returns a named tuple."""

import math
from typing import NamedTuple


class Outcome(NamedTuple):
    reward: float
    done: bool


def pusher_outcome(state, t, max_steps=20):
    steps_left = max_steps - t
    rules = [
        (min(state[:4]) < 0 or max(state[:4]) > 5, Outcome(-steps_left - 2, True)),
        (steps_left == 0, Outcome(-1, True)),
        (math.dist(state[2:4], state[4:]) < 0.7, Outcome(0, True)),
    ]
    return next((outcome for holds, outcome in rules if holds), Outcome(-1, False))
