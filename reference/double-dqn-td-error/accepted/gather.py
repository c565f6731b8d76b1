"""Gathers columns as PyTorch code does, and adds the future last."""

import numpy as np


def double_dqn_td_error(q, actions, rewards, terminated, q_next_online, q_next_target, gamma):
    best = np.argsort(q_next_online, axis=-1)[:, -1:]
    next_values = np.take_along_axis(q_next_target, best, axis=1).squeeze(1)
    errors = rewards - np.take_along_axis(q, actions[:, None], axis=1).squeeze(1)
    errors[~terminated] += gamma * next_values[~terminated]
    return errors
