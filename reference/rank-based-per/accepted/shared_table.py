"""One cached table of the ranks' probabilities, scattered by one function and bisected by the other."""

from bisect import bisect_right
from functools import cache
from itertools import accumulate

import numpy as np


@cache
def by_rank(N, alpha):
    powers = np.reciprocal(np.arange(1.0, N + 1)) ** alpha
    return powers / powers.sum()


def rank_probabilities(td_errors, alpha):
    N = len(td_errors)
    probs = np.empty(N)
    probs[np.lexsort((np.arange(N), -np.abs(td_errors)))] = by_rank(N, alpha)
    return probs


def segment_ends(N, alpha, k):
    cumulative = list(accumulate(by_rank(N, alpha)))
    return tuple(min(N, bisect_right(cumulative, j / k) + 1) for j in range(1, k + 1))
