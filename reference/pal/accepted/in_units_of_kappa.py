"""Solves the case κ = 1 with masks, and scales the answer."""

import numpy as np


def pal_loss(td_errors, alpha, kappa=1.0):
    x = np.abs(td_errors / kappa)
    large = x > 1
    loss = x**2 / 2
    loss[large] = x[large] ** (1 + alpha) / (1 + alpha)
    return kappa**2 * loss / np.fmax(x**alpha, 1).mean()


def pal_grad(td_errors, alpha, kappa=1.0):
    x = td_errors / kappa
    lam = np.fmax(np.abs(x) ** alpha, 1).mean()
    large = np.abs(x) > 1
    x[large] *= np.abs(x[large]) ** (alpha - 1)
    return kappa * x / lam
