"""Computes the PER-equivalent loss of the whole array twice, and picks from each."""

import numpy as np


def per_equivalent_loss(td_errors, alpha, beta, tau):
    sizes = np.abs(td_errors)
    e = tau + alpha - alpha * beta
    return (sizes ** (alpha * beta)).min() / (sizes**alpha).mean() * sizes**e / e


def per_huber_equivalent_loss(td_errors, alpha, beta):
    small = np.abs(td_errors) < 1
    squared, absolute = (per_equivalent_loss(td_errors, alpha, beta, tau) for tau in (2, 1))
    return small * squared + ~small * absolute
