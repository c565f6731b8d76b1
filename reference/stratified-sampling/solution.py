import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    # With u just under 1, rounding can carry the last mass up to the total, which no index owns.
    masses = np.minimum(masses, np.nextafter(total, 0))
    return np.searchsorted(running, masses, side="right")
