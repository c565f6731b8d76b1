"""Your exponent has K/k. It is 1000·k/K, which needs no special case at k = 0."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    if k == 0:
        return N
    c_k = math.floor(N * eta ** (1000 * K / k))
    return min(N, max(c_k, c_min))
