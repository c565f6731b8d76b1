"""Your window is that of update k − 1. Sources count updates from 0 or from 1, but here k goes into the
formula as it is given.
"""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * (k - 1) / K))
    return min(N, max(c_k, c_min))
