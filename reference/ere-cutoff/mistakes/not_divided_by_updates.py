"""Your exponent is 1000·k, so the window collapses at the first update. Divide it by K."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k))
    return min(N, max(c_k, c_min))
