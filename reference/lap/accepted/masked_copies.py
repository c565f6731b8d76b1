"""Overwrites part of a copy, and takes the loss from the gradient."""

import numpy as np


def lap_priorities(td_errors, alpha, kappa=1):
    priorities = np.abs(td_errors)
    priorities[priorities < kappa] = kappa
    priorities **= alpha
    return priorities


def huber_grad(td_errors, kappa=1):
    grad = td_errors.copy()
    grad[td_errors > kappa] = kappa
    grad[td_errors < -kappa] = -kappa
    return grad


def huber_loss(td_errors, kappa=1):
    grad = huber_grad(td_errors, kappa)
    return grad * (td_errors - grad / 2)
