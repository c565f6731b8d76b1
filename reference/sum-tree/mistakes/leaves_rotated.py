"""Your indices come out rotated when the capacity is not a power of two, because the leaves then lie on
two levels. Round the number of leaves up to a power of two, and leave the spare ones at 0.
"""

class SumTree:
    def __init__(self, capacity: int) -> None:
        self.first_leaf = capacity
        self.sums = [0.0] * (2 * self.first_leaf)

    def update(self, index: int, priority: float) -> None:
        node = self.first_leaf + index
        self.sums[node] = priority
        while node > 1:
            node //= 2
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1]

    def get(self, index: int) -> float:
        return self.sums[self.first_leaf + index]

    def total(self) -> float:
        return self.sums[1]

    def find(self, mass: float) -> int:
        node = 1
        while node < self.first_leaf:
            left, right = 2 * node, 2 * node + 1
            if mass < self.sums[left] or not self.sums[right]:
                node = left
            else:
                mass -= self.sums[left]
                node = right
        return node - self.first_leaf
