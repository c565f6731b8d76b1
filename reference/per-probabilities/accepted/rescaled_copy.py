"""Works in place on a copy, scaled so that the largest priority is 1."""

import numpy as np


def per_probabilities(priorities, alpha):
    probs = np.array(priorities, dtype=float)
    probs /= probs.max()
    probs **= alpha
    probs /= np.linalg.norm(probs, ord=1)
    return probs
