"""Your window shrinks below c_min. Take the larger of the rounded product and c_min, then cap that at N."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k / K))
    return min(N, c_k)
