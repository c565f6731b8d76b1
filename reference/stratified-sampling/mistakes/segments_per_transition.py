"""Your segments have length total/N. There is one segment for each draw, so divide by k = len(uniforms)."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / len(priorities)
    return np.searchsorted(running, masses, side="right")
