"""You add u to the start of the segment as it is. It is a share of the segment, so multiply it by the
segment's length, total/k, too.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = np.arange(k) * total / k + uniforms
    return np.searchsorted(running, masses, side="right")
