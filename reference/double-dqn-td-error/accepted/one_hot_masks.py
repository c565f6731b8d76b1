"""Picks entries by multiplying with masks."""

import numpy as np


def double_dqn_td_error(q, actions, rewards, terminated, q_next_online, q_next_target, gamma):
    taken = np.eye(q.shape[1])[actions]
    best = q_next_online == q_next_online.max(axis=1, keepdims=True)
    discounts = gamma * (1 - terminated.astype(float))
    return rewards + (discounts[:, None] * best * q_next_target - taken * q).sum(axis=1)
