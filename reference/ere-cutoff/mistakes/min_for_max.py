"""You treat c_min as an upper limit. It is the smallest window allowed: combine it with the product by
`max`, not `min`.
"""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k / K))
    return min(N, min(c_k, c_min))
