"""Your draws do not come from `rng`, so a run cannot be repeated. Use its methods, such as `rng.integers`,
not `np.random`, `random` or a new generator.
"""

import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = np.random.randint(t + 1, T + 1, size=k)
    elif strategy == "episode":
        rows = np.random.randint(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
