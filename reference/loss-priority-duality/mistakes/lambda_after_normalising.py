"""Your λ is always 1/N, the mean of the probabilities. Take the mean of the priorities before you normalise
them.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr / np.sum(pr))


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.sum(probs * (grads - mean) ** 2)
