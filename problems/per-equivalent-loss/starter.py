import numpy as np


def per_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    """Return each transition's loss, in an array shaped like `td_errors`."""
    raise NotImplementedError


def per_equivalent_grad(td_errors: np.ndarray, alpha: float, beta: float, tau: float) -> np.ndarray:
    """Return the derivative of each transition's loss by its Q, with η held constant."""
    raise NotImplementedError
