"""Stamps each entry with a version, and now and then rebuilds the whole heap without the stale ones."""

import heapq
import itertools


class GreedyQueue:
    def __init__(self, capacity):
        self.heap, self.latest, self.clock = [], {}, itertools.count()

    def update(self, index, priority):
        self.latest[index] = entry = (-priority, index, next(self.clock))
        heapq.heappush(self.heap, entry)
        if len(self.heap) > 2 * len(self.latest):
            self.heap = sorted(self.latest.values())
        while self.heap[0] is not self.latest[self.heap[0][1]]:
            heapq.heappop(self.heap)

    def top(self):
        return self.heap[0][1]
