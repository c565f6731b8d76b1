"""Updates copies in place."""

import copy

import numpy as np


def soft_q_target(rewards, terminated, q1_next, q2_next, log_pi_next, gamma, alpha):
    targets = np.stack([q1_next, q2_next]).min(axis=0)
    targets -= alpha * log_pi_next
    targets[terminated] = 0
    targets *= gamma
    targets += rewards
    return targets


def polyak_update(target, online, tau):
    updated = copy.deepcopy(target)
    for parameter, source in zip(updated, online, strict=True):
        parameter *= 1 - tau
        parameter += tau * source
    return updated
