import numpy as np


def equivalent_priorities(grad_uniform: np.ndarray, grad_prioritized: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (probs, lam): how to sample, and how to scale the prioritized loss."""
    raise NotImplementedError


def gradient_variance(grads: np.ndarray, probs: np.ndarray) -> float:
    """Return the variance of one gradient drawn from `grads` with probabilities `probs`."""
    raise NotImplementedError
