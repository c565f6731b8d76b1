"""Python's own sort, and one walk along the ranks."""

import math


def rank_probabilities(td_errors, alpha):
    order = sorted(range(len(td_errors)), key=lambda index: (-abs(td_errors[index]), index))
    priority = {index: (1 / rank) ** alpha for rank, index in enumerate(order, start=1)}
    total = math.fsum(priority.values())
    return [priority[index] / total for index in range(len(td_errors))]


def segment_ends(N, alpha, k):
    total = math.fsum(rank**-alpha for rank in range(1, N + 1))
    ends, rank, cumulative = [], 0, 0.0
    for j in range(1, k):
        while cumulative < j / k:
            rank += 1
            cumulative += rank**-alpha / total
        ends.append(rank)
    return [*ends, N]
