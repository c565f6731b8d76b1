"""Evaluates every rule at once, and returns NumPy scalars."""

import numpy as np


def pusher_outcome(state, t, max_steps=20):
    points = state.reshape(3, 2)
    outside = (points[:2].clip(0, 5) != points[:2]).any()
    rules = np.array([outside, t == max_steps, np.hypot(*(points[1] - points[2])) < 0.7])
    return np.select(list(rules), [t - max_steps - 2, -1, 0], -1)[()], rules.any()
