"""A tree in which each node holds the winner among the indices below it."""

import numpy as np


class GreedyQueue:
    def __init__(self, capacity):
        self.leaves = 1 << (capacity - 1).bit_length()
        self.priorities = np.full(self.leaves, -np.inf)
        self.winners = np.full(2 * self.leaves, -1, dtype=np.int32)

    def update(self, index, priority):
        self.priorities[index] = priority
        node = self.leaves + index
        self.winners[node] = index
        while node := node // 2:
            left, right = self.winners[2 * node : 2 * node + 2]
            right_wins = left < 0 or (right >= 0 and self.priorities[right] > self.priorities[left])
            self.winners[node] = right if right_wins else left

    def top(self):
        return self.winners[1]
