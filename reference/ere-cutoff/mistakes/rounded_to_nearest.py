"""You round the product to the nearest integer. Always round it down."""


def ere_cutoff(N: int, eta: float, k: int, K: int, c_min: int = 5000) -> int:
    c_k = round(N * eta ** (1000 * k / K))
    return min(N, max(c_k, c_min))
