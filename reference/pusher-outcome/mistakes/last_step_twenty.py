"""Your episode ends at step 20, whatever `max_steps` is. That is only the default."""

import numpy as np


def pusher_outcome(state: np.ndarray, t: int, max_steps: int = 20) -> tuple[float, bool]:
    bodies, box, goal = state[:4], state[2:4], state[4:]
    if np.any(bodies < 0) or np.any(bodies > 5):
        return -(max_steps - t + 2), True
    if t == 20:
        return -1, True
    if np.linalg.norm(box - goal) < 0.7:
        return 0, True
    return -1, False
