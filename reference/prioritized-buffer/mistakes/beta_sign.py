"""Your weights grow with the probability, which doubles the bias instead of undoing it. The exponent is −β,
not β.
"""

import numpy as np


class PrioritizedBuffer:
    def __init__(self, capacity: int, alpha: float, eps: float) -> None:
        self.capacity, self.alpha, self.eps = capacity, alpha, eps
        self.items = np.zeros(capacity, dtype=np.int64)
        self.p = np.zeros(capacity)
        self.p_max = 1.0
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, item: int) -> int:
        slot = self.added % self.capacity
        self.items[slot] = item
        self.p[slot] = self.p_max
        self.added += 1
        return slot

    def update(self, slots: np.ndarray, td_errors: np.ndarray) -> None:
        for slot, p in zip(slots, np.abs(td_errors) + self.eps, strict=True):
            self.p[slot] = p
            self.p_max = max(self.p_max, p)

    def sample(
        self, batch_size: int, beta: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        N = len(self)
        p_alpha = self.p[:N] ** self.alpha
        P = p_alpha / p_alpha.sum()
        slots = rng.choice(N, size=batch_size, p=P)
        w = (N * P) ** beta
        return slots, self.items[slots], w[slots] / w.max()
