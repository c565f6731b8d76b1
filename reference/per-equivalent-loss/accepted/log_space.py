"""Works with logarithms until the last step."""

import numpy as np


def scaled_power(td_errors, alpha, beta, exponent):
    logs = np.log(np.abs(td_errors))
    log_eta = alpha * beta * logs.min() - np.logaddexp.reduce(alpha * logs)
    return np.exp(log_eta + np.log(len(logs)) + exponent * logs)


def per_equivalent_loss(td_errors, alpha, beta, tau):
    e = tau + alpha - alpha * beta
    return scaled_power(td_errors, alpha, beta, e) / e


def per_equivalent_grad(td_errors, alpha, beta, tau):
    return td_errors * scaled_power(td_errors, alpha, beta, tau + alpha - alpha * beta - 2)
