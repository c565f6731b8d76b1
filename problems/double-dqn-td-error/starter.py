import numpy as np


def double_dqn_td_error(
    q: np.ndarray,
    actions: np.ndarray,
    rewards: np.ndarray,
    terminated: np.ndarray,
    q_next_online: np.ndarray,
    q_next_target: np.ndarray,
    gamma: float,
) -> np.ndarray:
    """Return the TD error of each transition, target less estimate, shape (B,)."""
    raise NotImplementedError
