import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    """Return k goals for transition t, as an array of shape (k, d).

    `achieved` has shape (T + 1, d), and `strategy` is "final", "future" or "episode".
    """
    T = len(achieved) - 1
    if strategy == "final":
        rows = np.full(k, T)
    elif strategy == "future":
        rows = rng.integers(t + 1, T + 1, size=k)
    elif strategy == "episode":
        rows = rng.integers(1, T + 1, size=k)
    else:
        raise ValueError(f"unknown strategy {strategy!r}")
    return achieved[rows]
