"""Normalises in log space, and leaves the variance to NumPy's weighted covariance."""

import numpy as np


def equivalent_priorities(grad_uniform, grad_prioritized):
    logs = np.log(np.abs(grad_uniform)) - np.log(np.abs(grad_prioritized))
    log_total = np.logaddexp.reduce(logs)
    return np.exp(logs - log_total), np.exp(log_total) / len(logs)


def gradient_variance(grads, probs):
    return np.cov(grads, aweights=probs, ddof=0)
