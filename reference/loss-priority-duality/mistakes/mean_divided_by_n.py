"""Your weighted mean is N times too small. The probabilities already sum to 1, so it is the sum of p·g, not
their average.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    mean = np.mean(probs * grads)
    return np.sum(probs * (grads - mean) ** 2)
