"""Your window can be larger than the buffer: when N is below c_min you return c_min. Cap the result at N,
as the very last step.
"""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor(N * eta ** (1000 * k / K))
    return max(c_k, c_min)
