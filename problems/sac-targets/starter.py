import numpy as np


def soft_q_target(
    rewards: np.ndarray,
    terminated: np.ndarray,
    q1_next: np.ndarray,
    q2_next: np.ndarray,
    log_pi_next: np.ndarray,
    gamma: float,
    alpha: float,
) -> np.ndarray:
    """Return the critics' target for each transition of a batch."""
    raise NotImplementedError


def polyak_update(target: list[np.ndarray], online: list[np.ndarray], tau: float) -> list[np.ndarray]:
    """Return the target network's next parameters, as a new list."""
    raise NotImplementedError
