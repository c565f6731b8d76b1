"""Splits each error into the part within κ and the excess."""

import numpy as np


def excess(td_errors, kappa):
    return (np.abs(td_errors) - kappa).clip(min=0)


def lap_priorities(td_errors, alpha, kappa=1.0):
    return np.exp(alpha * np.log(kappa + excess(td_errors, kappa)))


def huber_loss(td_errors, kappa=1.0):
    return (td_errors**2 - excess(td_errors, kappa) ** 2) / 2


def huber_grad(td_errors, kappa=1.0):
    return td_errors - np.sign(td_errors) * excess(td_errors, kappa)
