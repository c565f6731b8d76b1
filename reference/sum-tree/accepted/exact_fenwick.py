"""A Fenwick tree. It adds differences, which is safe because its integers never round."""

from fractions import Fraction

UNIT = 2**1074  # Every float is a whole number of 1 / UNIT.


def exact(value):
    return int(Fraction(value) * UNIT)


class SumTree:
    def __init__(self, capacity):
        self.priorities = [0.0] * capacity
        self.partial = [0] * (capacity + 1)
        self.sum = 0

    def update(self, index, priority):
        change = exact(priority) - exact(self.priorities[index])
        self.priorities[index] = priority
        self.sum += change
        position = index + 1
        while position < len(self.partial):
            self.partial[position] += change
            position += position & -position

    def get(self, index):
        return self.priorities[index]

    def total(self):
        return self.sum / UNIT

    def find(self, mass):
        remaining, skipped = exact(mass), 0
        for bit in reversed(range(len(self.priorities).bit_length())):
            position = skipped + (1 << bit)
            if position < len(self.partial) and self.partial[position] <= remaining:
                remaining -= self.partial[position]
                skipped = position
        return skipped
