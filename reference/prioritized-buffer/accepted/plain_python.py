"""Growing lists, and Python's own sampler, seeded from the generator that is given."""

import itertools
import random


class PrioritizedBuffer:
    def __init__(self, capacity, alpha, eps):
        self.alpha, self.eps = alpha, eps
        self.slots = itertools.cycle(range(capacity))
        self.items, self.priorities = [], []
        self.largest = 1

    def __len__(self):
        return len(self.items)

    def add(self, item):
        slot = next(self.slots)
        self.items[slot : slot + 1] = [item]
        self.priorities[slot : slot + 1] = [self.largest]
        return slot

    def update(self, slots, td_errors):
        priorities = [abs(error) + self.eps for error in td_errors]
        self.largest = max(self.largest, *priorities)
        for slot, priority in dict(zip(slots, priorities, strict=True)).items():
            self.priorities[slot] = priority

    def sample(self, batch_size, beta, rng):
        powers = [priority**self.alpha for priority in self.priorities]
        slots = random.Random(rng.bytes(16)).choices(range(len(self)), powers, k=batch_size)
        smallest = min(powers)
        return slots, [self.items[i] for i in slots], [(smallest / powers[i]) ** beta for i in slots]
