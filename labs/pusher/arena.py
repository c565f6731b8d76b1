"""The pusher's world. A state is (pusher x, y, box x, y, goal x, y); the functions take one a row."""

import numpy as np

SIDE = 5
RADIUS = 0.2
MAX_STEPS = 20
SECONDS = 0.5
SUBSTEPS = 10


def start(count: int, rng: np.random.Generator) -> np.ndarray:
    bodies = np.tile([1.0, 1.0, 2.0, 2.0], (count, 1))
    return np.hstack([bodies, rng.uniform(2.7, 4.6, (count, 2))])


def move(states: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """Drive each pusher for half a second. The box has no momentum: it gives way just enough."""
    after = states.copy()
    pusher, box = after[:, 0:2], after[:, 2:4]
    stride = np.clip(actions, -1, 1) * SECONDS / SUBSTEPS
    for _ in range(SUBSTEPS):
        pusher += stride
        apart = box - pusher
        distance = np.hypot(apart[:, :1], apart[:, 1:])
        box += apart / distance * np.maximum(2 * RADIUS - distance, 0)
    return after
