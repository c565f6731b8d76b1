"""Shrinks the window once for each update, and rounds only at the end."""


def ere_cutoff(N, eta, k, K, c_min=5000):
    window, rate = float(N), eta ** (1000 / K)
    for _ in range(k):
        window *= rate
    return min(max(int(window), c_min), N)
