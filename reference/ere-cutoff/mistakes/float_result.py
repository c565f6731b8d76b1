"""Your window has the right value but is a float, as `np.floor` and `//` leave it. Convert it with `int`,
or use `math.floor`.
"""

import numpy as np


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = np.floor(N * eta ** (1000 * k / K))
    return min(N, max(c_k, c_min))
