"""Your indices are all one too high. They count from 0, and a running sum includes its own priority."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum([0, *priorities])
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    return np.searchsorted(running, masses, side="right")
