"""Your code overwrites the caller's `priorities`. `/=` changes an array in place; `/` makes a new one."""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    priorities /= priorities.sum()
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms) * total / k
    return np.searchsorted(running, masses, side="right")
