"""What an agent stores in its replay buffer."""

from typing import NamedTuple

import numpy as np


class Transition(NamedTuple):
    """One piece of experience. Its learning target is reward + discount · (the value of next_state).

    A batch is a Transition too: each field is then an array with one row for each draw.
    """

    state: np.ndarray | int
    action: np.ndarray | int
    reward: np.ndarray | float
    next_state: np.ndarray | int
    discount: np.ndarray | float
