"""You raise N·η to the power. The exponent applies to η alone: N·η^(1000·k/K)."""

import math


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = math.floor((N * eta) ** (1000 * k / K))
    return min(N, max(c_k, c_min))
