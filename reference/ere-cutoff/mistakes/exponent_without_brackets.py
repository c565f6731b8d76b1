"""You raise η to the power 1000 and then multiply by k/K. `**` binds tighter than `*`: put the whole
exponent in brackets.
"""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta**1000 * k / K)
    return min(N, max(c_k, c_min))
