"""You round the length of a segment down, as `total // k` does, so the segments stop short of the end of
the line. Use `total / k`.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * (total // k)
    return np.searchsorted(running, masses, side="right")
