"""Your priority is |grad_uniform| alone, which is right only when the other gradient is ±1. Divide by
`grad_prioritized`.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = np.abs(grad_uniform)
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.sum(probs * (grads - mean) ** 2)
