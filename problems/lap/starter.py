import numpy as np


def lap_priorities(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    """Return each transition's priority, not normalised."""
    raise NotImplementedError


def huber_loss(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    """Return each transition's Huber loss."""
    raise NotImplementedError


def huber_grad(td_errors: np.ndarray, kappa: float = 1.0) -> np.ndarray:
    """Return the derivative of each transition's Huber loss by its TD error."""
    raise NotImplementedError
