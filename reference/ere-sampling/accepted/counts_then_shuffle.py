"""Draws how often each slot comes up, then shuffles the batch."""

import numpy as np


def anneal_eta(eta_0, eta_T, t, T):
    return eta_T - (eta_T - eta_0) * max(T - t, 0) / T


def ere_sample(size, cursor, window, batch_size, rng):
    counts = rng.multinomial(batch_size, np.full(window, 1 / window))
    return rng.permutation(np.repeat(np.arange(cursor - window, cursor) % size, counts))
