"""Estimates the entropy first, and writes both losses in terms of it."""

import numpy as np


def policy_loss(q1, q2, log_pi, alpha):
    entropy = -log_pi.mean()
    return -(np.column_stack([q1, q2]).min(axis=1).mean() + alpha * entropy)


def temperature_loss(log_alpha, log_pi, action_dim):
    entropy = -log_pi.mean()
    return np.exp(log_alpha) * (entropy + action_dim)
