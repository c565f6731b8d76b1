"""Your variance treats all gradients as equally likely, as `np.var` does. Weight the mean and the squared
deviations by `probs`.
"""

import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    pr = grad_uniform / grad_prioritized
    return pr / np.sum(pr), np.mean(pr)


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    return np.var(grads)
