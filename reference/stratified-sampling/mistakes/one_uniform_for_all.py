"""You use the first uniform number in every segment, which is systematic sampling. Segment j has its own,
`uniforms[j]`.
"""

import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    k = len(uniforms)
    running = np.cumsum(priorities)
    total = running[-1]
    masses = (np.arange(k) + uniforms[0]) * total / k
    return np.searchsorted(running, masses, side="right")
