"""Your variance is N times too small. The probabilities already sum to 1, so add the weighted terms up
instead of averaging them.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.sum(probs * grads)
    return np.mean(probs * (grads - mean) ** 2)
