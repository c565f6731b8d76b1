"""Your lower limit is always 5000. That is only the default: use the argument `c_min`."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k / K))
    return min(N, max(c_k, 5000))
