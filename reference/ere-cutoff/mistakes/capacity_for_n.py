"""You shrink a fixed capacity of one million, as the authors' code does. Here the window shrinks from N,
the number of transitions stored.
"""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(1_000_000 * eta ** (1000 * k / K))
    return min(N, max(c_k, c_min))
