"""One error at a time, with no NumPy."""

from math import copysign
from statistics import fmean


def terms(td_errors, alpha, kappa):
    lam = fmean(max(abs(delta), kappa) ** alpha for delta in td_errors)
    for delta in td_errors:
        if abs(delta) < kappa:
            yield kappa**alpha * delta * delta / (2 * lam), kappa**alpha * delta / lam
        else:
            slope = kappa * abs(delta) ** alpha / lam
            yield slope * abs(delta) / (1 + alpha), copysign(slope, delta)


def pal_loss(td_errors, alpha, kappa=1.0):
    return [loss for loss, _ in terms(td_errors, alpha, kappa)]


def pal_grad(td_errors, alpha, kappa=1.0):
    return [grad for _, grad in terms(td_errors, alpha, kappa)]
