"""Your ratio is upside down. A transition whose prioritized gradient is too small must be drawn more often:
divide `grad_uniform` by `grad_prioritized`.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_prioritized / grad_uniform
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.sum(probs * (grads - mean) ** 2)
