class SumTree:
    """Node 1 is the root, and node n has the children 2n and 2n + 1."""

    def __init__(self, capacity: int) -> None:
        # A power of two puts every leaf on one level, in index order.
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
            # Rounding must never lead into a subtree that holds nothing.
            if mass < self.sums[left] or not self.sums[right]:
                node = left
            else:
                mass -= self.sums[left]
                node = right
        return node - self.first_leaf
