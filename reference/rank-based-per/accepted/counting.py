"""No sorting and no searching: both functions count comparisons."""

import numpy as np


def rank_probabilities(td_errors, alpha):
    sizes = np.abs(td_errors)
    larger = sizes > sizes[:, None]
    equal_and_earlier = np.tril(sizes == sizes[:, None], k=-1)
    powers = np.exp(-alpha * np.log1p((larger | equal_and_earlier).sum(axis=1)))
    return powers / powers.sum()


def segment_ends(N, alpha, k):
    powers = 1 / np.arange(1, N + 1) ** alpha
    cumulative = np.cumsum(powers / powers.sum())
    return (cumulative < np.linspace(0, 1, k + 1)[1:, None] - 1e-12).sum(axis=1) + 1
