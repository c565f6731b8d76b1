"""Your exponent is k/K, so the window hardly shrinks. It is 1000·k/K."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (k / K))
    return min(N, max(c_k, c_min))
