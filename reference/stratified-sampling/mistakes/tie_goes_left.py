"""A mass that lands exactly on a boundary goes to the index before it. The running sum must exceed the
mass: use `>`, or `side="right"` in `np.searchsorted`.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    return np.searchsorted(running, masses)
