"""You return the standard deviation. The variance is its square: take no root."""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.sqrt(np.sum(probs * (grads - mean) ** 2))
