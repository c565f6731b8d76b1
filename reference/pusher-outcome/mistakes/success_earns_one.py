"""A success earns 1 in your code. Here it earns 0."""

import numpy as np


def pusher_outcome(state: np.ndarray, t: int, max_steps: int = 20) -> tuple[float, bool]:
    bodies, box, goal = state[:4], state[2:4], state[4:]
    if np.any(bodies < 0) or np.any(bodies > 5):
        return -(max_steps - t + 2), True
    if t == max_steps:
        return -1, True
    if np.linalg.norm(box - goal) < 0.7:
        return 1, True
    return -1, False
