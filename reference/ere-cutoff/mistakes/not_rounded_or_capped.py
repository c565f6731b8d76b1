"""You return max(N·η^(1000·k/K), c_min), like some pseudocode. Also round the product down to an integer,
and cap the result at N.
"""


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = N * eta ** (1000 * k / K)
    return max(c_k, c_min)
