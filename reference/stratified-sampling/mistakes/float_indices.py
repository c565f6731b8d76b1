"""Your indices are floats, which cannot index an array. `np.zeros(k)` holds floats unless you give it
`dtype=int`.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    draws = np.zeros(k)
    draws[:] = np.searchsorted(running, masses, side="right")
    return draws
