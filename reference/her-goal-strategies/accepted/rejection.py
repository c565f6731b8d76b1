"""Draws any row and tries again if it is too early. Returns a view for the final strategy."""

import numpy as np


def sample_goals(achieved, t, k, strategy, rng):
    if strategy == "final":
        return np.broadcast_to(achieved[-1], (k, achieved.shape[1]))
    earliest = (1, t + 1)[["episode", "future"].index(strategy)]
    rows = np.zeros(k, dtype=int)
    while (too_early := rows < earliest).any():
        rows[too_early] = rng.integers(len(achieved), size=too_early.sum())
    return achieved.take(rows, axis=0)
