"""One file for this problem and the one before, with the weight written as in the paper."""

import numpy as np


def per_probabilities(priorities, alpha):
    powers = np.power(priorities, alpha)
    return powers / np.sum(powers)


def is_weights(probs, N, beta):
    weights = np.power(1 / N * 1 / probs, beta)
    weights /= np.amax(weights)
    return weights
