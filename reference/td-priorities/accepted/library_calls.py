"""One NumPy routine for each job."""

import numpy as np


def proportional_priorities(td_errors, eps):
    return np.add(np.fabs(td_errors), eps)


def anneal_beta(beta_0, t, T):
    return np.interp(t, [0, T], [beta_0, 1])


def weighted_loss(td_errors, weights):
    return np.einsum("i,i,i", weights, td_errors, td_errors) / 2 / td_errors.size
