"""Recursion over node objects, each of which splits its range in half and is made on first use."""


class Node:
    def __init__(self, start, stop):
        self.start, self.middle, self.stop = start, (start + stop) // 2, stop
        self.sum = 0.0
        self.left = self.right = None

    def update(self, index, priority):
        if self.stop - self.start == 1:
            self.sum = priority
            return
        if self.left is None:
            self.left, self.right = Node(self.start, self.middle), Node(self.middle, self.stop)
        (self.left if index < self.middle else self.right).update(index, priority)
        self.sum = self.left.sum + self.right.sum

    def get(self, index):
        if self.left is None:
            return self.sum
        return (self.left if index < self.middle else self.right).get(index)

    def find(self, mass):
        if self.left is None:
            return self.start
        return self.left.find(mass) if mass < self.left.sum else self.right.find(mass - self.left.sum)


class SumTree(Node):
    def __init__(self, capacity):
        super().__init__(0, capacity)

    def total(self):
        return self.sum
