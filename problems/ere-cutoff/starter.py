import numpy as np


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    """Return c_k, the number of newest transitions that update k of K samples from."""
    raise NotImplementedError
