"""Subtracts the largest log-weight."""

import numpy as np


def is_weights(probs, N, beta):
    log_weights = -beta * (np.log(N) + np.log(probs))
    return np.exp(log_weights - np.max(log_weights))
