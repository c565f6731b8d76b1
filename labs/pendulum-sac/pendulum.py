"""A pendulum whose motor is too weak to lift it directly. Angle 0 is upright; an action lies in [−1, 1]."""

from collections.abc import Callable

import numpy as np

STEPS = 200
SECONDS = 0.05
GRAVITY = 10
MAX_TORQUE, MAX_SPEED = 2, 8


def play(
    policy: Callable[[np.ndarray], np.ndarray], angles: np.ndarray, speeds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Play an episode from each start. Returns observations, actions and rewards, by step and episode."""
    seen, actions, rewards = [_observe(angles, speeds)], [], []
    for _ in range(STEPS):
        actions.append(policy(seen[-1]))
        torques = MAX_TORQUE * actions[-1][:, 0]
        rewards.append(-(angles**2 + 0.1 * speeds**2 + 0.001 * torques**2))
        # A uniform rod of unit mass and length, pivoted at one end.
        accelerations = 1.5 * GRAVITY * np.sin(angles) + 3 * torques
        speeds = np.clip(speeds + accelerations * SECONDS, -MAX_SPEED, MAX_SPEED)
        angles = (angles + speeds * SECONDS + np.pi) % (2 * np.pi) - np.pi
        seen.append(_observe(angles, speeds))
    return np.array(seen), np.array(actions), np.array(rewards)


def _observe(angles: np.ndarray, speeds: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angles), np.sin(angles), speeds / 4])
