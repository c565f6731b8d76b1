"""A binary heap that knows where each index is, and moves it up or down."""


class GreedyQueue:
    def __init__(self, capacity):
        self.heap = []
        self.position = {}

    def update(self, index, priority):
        if index not in self.position:
            self.position[index] = len(self.heap)
            self.heap.append(None)
        at = self.position[index]
        self.heap[at] = (priority, -index)
        while at and self.heap[at] > self.heap[(at - 1) // 2]:
            at = self.swap(at, (at - 1) // 2)
        while children := range(2 * at + 1, min(2 * at + 3, len(self.heap))):
            best = max(children, key=self.heap.__getitem__)
            if self.heap[best] < self.heap[at]:
                break
            at = self.swap(at, best)

    def swap(self, at, to):
        self.heap[at], self.heap[to] = self.heap[to], self.heap[at]
        for place in (at, to):
            self.position[-self.heap[place][1]] = place
        return to

    def top(self):
        return -self.heap[0][1]
