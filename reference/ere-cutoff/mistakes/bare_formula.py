"""You return N·η^(1000·k/K) as it is, like some pseudocode. Round it down to an integer, raise it to c_min
if it is lower, and cap it at N.
"""


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    return N * eta ** (1000 * k / K)
