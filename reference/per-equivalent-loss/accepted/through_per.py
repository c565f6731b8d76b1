"""Builds PER's probabilities and weights, and never forms η."""

import numpy as np


def per_equivalent_grad(td_errors, alpha, beta, tau):
    n = td_errors.size
    probs = np.abs(td_errors) ** alpha
    probs /= probs.sum()
    weights = (n * probs) ** -beta
    weights /= weights.max()
    return np.copysign(n * probs * weights * np.abs(td_errors) ** (tau - 1), td_errors)


def per_equivalent_loss(td_errors, alpha, beta, tau):
    return per_equivalent_grad(td_errors, alpha, beta, tau) * td_errors / (tau + alpha - alpha * beta)
