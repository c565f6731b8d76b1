"""Running totals, with no NumPy."""

import math


def policy_loss(q1, q2, log_pi, alpha):
    total = 0.0
    for first, second, log_density in zip(q1, q2, log_pi, strict=True):
        total += alpha * log_density - min(first, second)
    return total / len(log_pi)


def temperature_loss(log_alpha, log_pi, action_dim):
    return math.fsum(math.e**log_alpha * (action_dim - value) for value in log_pi) / len(log_pi)
