"""An unknown strategy raises KeyError, from a dictionary look-up. Check the name first and raise
ValueError.
"""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    first = {"final": T, "future": t + 1, "episode": 1}[strategy]
    return achieved[rng.integers(first, T + 1, size=k)]
