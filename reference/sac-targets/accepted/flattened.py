"""Takes the smaller of two whole targets, and averages the network as one flat vector."""

import numpy as np


def soft_q_target(rewards, terminated, q1_next, q2_next, log_pi_next, gamma, alpha):
    discounts = gamma * (1.0 - terminated)
    return np.fmin(*(rewards + discounts * (q - alpha * log_pi_next) for q in (q1_next, q2_next)))


def polyak_update(target, online, tau):
    vectors = [np.concatenate([array.ravel() for array in network]) for network in (target, online)]
    mixed = np.average(vectors, axis=0, weights=[1 - tau, tau])
    pieces = np.split(mixed, np.cumsum([array.size for array in target])[:-1])
    return [piece.reshape(array.shape) for piece, array in zip(pieces, target, strict=True)]
