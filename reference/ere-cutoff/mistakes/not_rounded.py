"""Your window has a fractional part, but it is a number of transitions. Round the product down with
`math.floor`.
"""


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = N * eta ** (1000 * k / K)
    return min(N, max(c_k, c_min))
