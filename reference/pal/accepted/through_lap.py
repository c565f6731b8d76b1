"""Takes the gradient from LAP, and the loss from the gradient."""

import numpy as np


def pal_grad(td_errors, alpha, kappa=1.0):
    priorities = np.abs(td_errors).clip(min=kappa) ** alpha
    return len(priorities) * priorities / priorities.sum() * td_errors.clip(-kappa, kappa)


def pal_loss(td_errors, alpha, kappa=1.0):
    exponents = np.where(np.abs(td_errors) > kappa, 1 + alpha, 2)
    return pal_grad(td_errors, alpha, kappa) * td_errors / exponents
