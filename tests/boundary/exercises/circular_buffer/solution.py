from collections import deque


class Full(BufferError):
    def __init__(self, capacity):
        super().__init__(f"all {capacity} places are taken")
        self.capacity = capacity


class Empty(BufferError):
    pass


class Ring:
    def __init__(self, capacity):
        self.slots = deque(maxlen=capacity)

    def write(self, item, *, force=False):
        if len(self.slots) == self.slots.maxlen and not force:
            raise Full(self.slots.maxlen)
        self.slots.append(item)

    def read(self):
        if not self.slots:
            raise Empty
        return self.slots.popleft()
