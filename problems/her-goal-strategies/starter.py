import numpy as np


def sample_goals(achieved: np.ndarray, t: int, k: int, strategy: str, rng: np.random.Generator) -> np.ndarray:
    """Return k goals for transition t, as an array of shape (k, d).

    `achieved` has shape (T + 1, d), and `strategy` is "final", "future" or "episode".
    """
    raise NotImplementedError
