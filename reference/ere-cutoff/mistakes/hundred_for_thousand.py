"""Your exponent is 100·k/K, so the window shrinks too slowly. It is 1000·k/K."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (100 * k / K))
    return min(N, max(c_k, c_min))
