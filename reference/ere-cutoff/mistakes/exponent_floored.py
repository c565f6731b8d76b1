"""Your exponent is rounded down to a whole number. Divide with `/`, not `//`, and round only the product."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k // K))
    return min(N, max(c_k, c_min))
