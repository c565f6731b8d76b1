"""You return Σ p·g², the mean square. Subtract the weighted mean from each gradient before squaring."""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    return np.sum(probs * grads**2)
