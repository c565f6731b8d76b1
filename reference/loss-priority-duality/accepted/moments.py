"""Finds λ first, and the variance in one pass from the first two moments."""

import numpy as np


def equivalent_priorities(grad_uniform, grad_prioritized):
    ratios = np.abs(grad_uniform) / np.abs(grad_prioritized)
    lam = ratios.mean()
    return ratios / (lam * ratios.size), lam


def gradient_variance(grads, probs):
    return probs @ grads**2 - (probs @ grads) ** 2
