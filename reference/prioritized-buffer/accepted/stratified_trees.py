"""As large buffers do it: a tree of sums and a tree of minima over p^α, and stratified draws."""

import numpy as np


class PrioritizedBuffer:
    def __init__(self, capacity, alpha, eps):
        self.alpha, self.eps = alpha, eps
        self.leaves = 1 << (capacity - 1).bit_length()
        self.sums, self.minima = np.zeros(2 * self.leaves), np.full(2 * self.leaves, np.inf)
        self.items = np.empty(capacity, dtype=object)
        self.cursor, self.full, self.largest = 0, False, 1.0

    def __len__(self):
        return len(self.items) if self.full else self.cursor

    def store(self, slot, priority):
        self.largest = max(self.largest, priority)
        node = self.leaves + slot
        self.sums[node] = self.minima[node] = priority**self.alpha
        while node := node // 2:
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1]
            self.minima[node] = min(self.minima[2 * node], self.minima[2 * node + 1])

    def add(self, item):
        slot = self.cursor
        self.items[slot] = item
        self.store(slot, self.largest)
        self.cursor = (slot + 1) % len(self.items)
        self.full = self.full or self.cursor == 0
        return slot

    def update(self, slots, td_errors):
        for slot, error in zip(slots, td_errors, strict=True):
            self.store(slot, abs(error) + self.eps)

    def sample(self, batch_size, beta, rng):
        edges = np.linspace(0, self.sums[1], batch_size + 1)
        masses = rng.uniform(edges[:-1], edges[1:])
        nodes = np.ones(batch_size, dtype=int)
        while nodes[0] < self.leaves:
            left = self.sums[2 * nodes]
            goes_right = masses >= left
            masses -= left * goes_right
            nodes = 2 * nodes + goes_right
        slots = nodes - self.leaves
        return slots, self.items[slots], (self.minima[1] / self.sums[nodes]) ** beta
