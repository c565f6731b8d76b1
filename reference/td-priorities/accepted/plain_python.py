"""Loops and branches, with no NumPy."""

import math


def proportional_priorities(td_errors, eps):
    return [eps + (error if error > 0 else -error) for error in td_errors]


def anneal_beta(beta_0, t, T):
    if t >= T:
        return 1
    return (beta_0 * (T - t) + t) / T


def weighted_loss(td_errors, weights):
    terms = [weight * error * error for error, weight in zip(td_errors, weights, strict=True)]
    return math.fsum(terms) / (2 * len(terms))
