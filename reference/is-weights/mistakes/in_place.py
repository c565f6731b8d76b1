"""Your code overwrites the caller's `probs`. Operators such as `*=` and `**=` change an array in place;
`*` and `**` make a new one.
"""

import numpy as np


def is_weights(probs: np.ndarray, N: int, beta: float) -> np.ndarray:
    probs *= N
    w = probs**-beta
    return w / w.max()
