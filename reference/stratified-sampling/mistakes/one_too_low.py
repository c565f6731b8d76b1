"""Your indices are all one too low. The first running sum that exceeds the mass is at the right index
already: subtract nothing.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    masses = np.minimum(masses, np.nextafter(total, 0))
    return np.searchsorted(running, masses, side="right") - 1
