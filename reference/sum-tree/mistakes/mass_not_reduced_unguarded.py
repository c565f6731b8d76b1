"""After going right, your search still compares the whole mass, so it ends too far to the right. Subtract
the left child's sum whenever you skip it.
"""

class SumTree:
    def __init__(self, capacity: int) -> None:
        self.first_leaf = 1 << (capacity - 1).bit_length()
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
            if mass < self.sums[left]:
                node = left
            else:
                node = right
        return node - self.first_leaf
