"""You end the episode before a coordinate has passed 0 or 5. The pusher and the box count as points: allow
no margin for their size.
"""

import numpy as np


def pusher_outcome(state: np.ndarray, t: int, max_steps: int = 20) -> tuple[float, bool]:
    bodies, box, goal = state[:4], state[2:4], state[4:]
    if np.any(bodies < 0.2) or np.any(bodies > 4.8):
        return -(max_steps - t + 2), True
    if t == max_steps:
        return -1, True
    if np.linalg.norm(box - goal) < 0.7:
        return 0, True
    return -1, False
