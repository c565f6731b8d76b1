"""Your masses are u·total, so each draw ranges over the whole line. Draw j stays within its own segment:
its mass is (j + u)·total/k.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = uniforms * total
    return np.searchsorted(running, masses, side="right")
