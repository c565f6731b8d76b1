"""Your masses lie between 0 and 1, but the running sums go up to the total. Multiply the masses by the
total.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) / k
    return np.searchsorted(running, masses, side="right")
