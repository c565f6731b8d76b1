"""Takes the power through a logarithm, clips before rounding, and returns a NumPy integer."""

import numpy as np


def ere_cutoff(N, eta, k, K, c_min=5000):
    window = N * np.exp(np.log(eta) * 1000 * k / K)
    return np.clip(window, min(c_min, N), N).astype(np.int32)
