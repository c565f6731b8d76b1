"""γ has no effect on your target. Multiply the next state's soft value by it."""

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
    v_next = np.minimum(q1_next, q2_next) - alpha * log_pi_next
    return rewards + np.where(terminated, 0, v_next)


def polyak_update(target: list[np.ndarray], online: list[np.ndarray], tau: float) -> list[np.ndarray]:
    return [tau * new + (1 - tau) * old for old, new in zip(target, online, strict=True)]
