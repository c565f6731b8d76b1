"""Averages by a dot product, and finds the minimum by arithmetic."""

import numpy as np


def policy_loss(q1, q2, log_pi, alpha):
    shares = np.full(len(log_pi), 1 / len(log_pi))
    return float(shares @ (alpha * log_pi - (q1 + q2 - abs(q1 - q2)) / 2))


def temperature_loss(log_alpha, log_pi, action_dim):
    shares = np.full(len(log_pi), np.exp(log_alpha) / len(log_pi))
    return np.asarray(action_dim * shares.sum() - shares @ log_pi)
