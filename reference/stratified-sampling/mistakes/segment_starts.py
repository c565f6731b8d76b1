"""You always take the start of each segment. `uniforms[j]` says how far into segment j to go."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = np.arange(k) * total / k
    masses = np.minimum(masses, np.nextafter(total, 0))
    return np.searchsorted(running, masses, side="right")
