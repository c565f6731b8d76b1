import numpy as np


def pal_loss(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    """Return each transition's loss, in an array shaped like `td_errors`."""
    raise NotImplementedError


def pal_grad(td_errors: np.ndarray, alpha: float, kappa: float = 1.0) -> np.ndarray:
    """Return the derivative of each transition's loss by its TD error, with λ held constant."""
    raise NotImplementedError
