"""β by what is left of the way, the loss as a norm, and priorities in place on a copy."""

import numpy as np


def proportional_priorities(td_errors, eps):
    priorities = td_errors.copy()
    priorities[priorities < 0] *= -1
    priorities += eps
    return priorities


def anneal_beta(beta_0, t, T):
    return 1 - (1 - beta_0) * max(0, 1 - t / T)


def weighted_loss(td_errors, weights):
    return 0.5 * np.linalg.norm(np.sqrt(weights) * td_errors) ** 2 / len(weights)
