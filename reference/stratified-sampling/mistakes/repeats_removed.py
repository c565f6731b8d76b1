"""You return each index only once, so the batch comes out short. An index may be drawn from several
segments: keep all k draws.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    return np.unique(np.searchsorted(running, masses, side="right"))
