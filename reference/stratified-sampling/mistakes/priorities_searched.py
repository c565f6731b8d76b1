"""You search the priorities themselves. Search their running sums, from `np.cumsum`."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    masses = np.minimum(masses, np.nextafter(total, 0))
    return np.argmax(priorities > masses[:, np.newaxis], axis=1)
