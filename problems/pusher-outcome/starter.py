import numpy as np


def pusher_outcome(state: np.ndarray, t: int, max_steps: int = 20) -> tuple[float, bool]:
    """Return (reward, done) for step t, which led to `state`.

    A state is (pusher x, pusher y, box x, box y, goal x, goal y).
    """
    raise NotImplementedError
