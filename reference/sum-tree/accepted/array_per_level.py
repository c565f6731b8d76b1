"""One NumPy array for each level, and eight children to a node."""

import numpy as np

FAN = 8


class SumTree:
    def __init__(self, capacity):
        self.levels = []
        while not self.levels or capacity > 1:
            capacity = -(-capacity // FAN)
            self.levels.append(np.zeros((capacity, FAN)))

    def update(self, index, priority):
        for level in self.levels:
            index, child = divmod(index, FAN)
            level[index, child] = priority
            priority = level[index].sum()

    def get(self, index):
        return self.levels[0].flat[index]

    def total(self):
        return self.levels[-1].sum()

    def find(self, mass):
        index = 0
        for level in reversed(self.levels):
            running = level[index].cumsum()
            child = running.searchsorted(mass, side="right")
            if child:
                mass -= running[child - 1]
            index = index * FAN + child
        return index
