import numpy as np


def stratified_sample(priorities: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """Return the index drawn from each of the k segments, as integers of shape (k,)."""
    raise NotImplementedError
