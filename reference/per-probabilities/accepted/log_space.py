"""A softmax of α·log p, which needs α = 0 as a special case."""

import numpy as np


def per_probabilities(priorities, alpha):
    if alpha == 0:
        return np.full(len(priorities), 1 / len(priorities))
    with np.errstate(divide="ignore"):
        logits = alpha * np.log(priorities)
    return np.exp(logits - np.logaddexp.reduce(logits))
