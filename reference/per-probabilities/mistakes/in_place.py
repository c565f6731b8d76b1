"""Your code overwrites the caller's `priorities`. Operators such as `**=` and `/=` change an array in
place; `**` and `/` make a new one.
"""

import numpy as np


def per_probabilities(priorities: np.ndarray, alpha: float) -> np.ndarray:
    priorities **= alpha
    priorities /= priorities.sum()
    return priorities
