"""Your total leaves out the last priority, so the last index is never drawn. Sum all N priorities."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = priorities[:-1].sum()
    masses = (np.arange(k) + uniforms) * total / k
    return np.searchsorted(running, masses, side="right")
