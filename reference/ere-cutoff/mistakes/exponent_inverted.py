"""Your exponent has K/k, so the window grows from one update to the next. It is 1000·k/K."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * K / k))
    return min(N, max(c_k, c_min))
