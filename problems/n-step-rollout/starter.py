from collections.abc import Callable

import numpy as np
from replay_types import Transition


def n_step_transitions(env, policy: Callable[[np.ndarray], int], n: int, gamma: float) -> list[Transition]:
    """Play one episode, and return an n-step Transition for each of its steps, in order."""
    raise NotImplementedError
