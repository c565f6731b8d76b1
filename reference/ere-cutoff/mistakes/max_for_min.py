"""Your window is never smaller than N. N is the upper limit: apply it with `min`, not `max`."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k / K))
    return max(N, max(c_k, c_min))
