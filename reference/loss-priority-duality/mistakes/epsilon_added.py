"""Your priorities are off for tiny gradients, as if a small constant were added to the divisor. No gradient
is 0, so the ratio needs no protection.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = np.abs(grad_uniform) / (np.abs(grad_prioritized) + 1e-8)
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.sum(probs * (grads - mean) ** 2)
