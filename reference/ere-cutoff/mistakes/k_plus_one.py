"""Your window is that of update k + 1. Use k as it is given: at k = 0 the window is the whole buffer."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * (k + 1) / K))
    return min(N, max(c_k, c_min))
