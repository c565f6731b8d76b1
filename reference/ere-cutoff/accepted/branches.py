"""Each limit as a case of its own."""


def ere_cutoff(N, eta, k, K, c_min=5000):
    if c_min >= N or k == 0 or eta == 1:
        return N
    window = int(N * pow(eta, k * (1000 / K)))
    if window < c_min:
        return c_min
    return window
