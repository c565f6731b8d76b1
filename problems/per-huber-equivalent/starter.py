import numpy as np


def per_huber_equivalent_loss(td_errors: np.ndarray, alpha: float, beta: float) -> np.ndarray:
    """Return each transition's loss, in an array shaped like `td_errors`."""
    raise NotImplementedError
