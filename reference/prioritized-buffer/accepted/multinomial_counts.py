"""Log-priorities in a record array. Draws how often each slot appears, and returns a named tuple."""

from collections import namedtuple

import numpy as np

Batch = namedtuple("Batch", "slots items weights")


class PrioritizedBuffer:
    def __init__(self, capacity, alpha, eps):
        self.alpha, self.eps = alpha, eps
        self.rows = np.zeros(capacity, dtype=[("item", np.int32), ("log_p", float), ("born", int)])
        self.log_largest = 0.0

    def __len__(self):
        return np.count_nonzero(self.rows["born"])

    def add(self, item):
        slot = self.rows["born"].argmin()
        self.rows[slot] = item, self.log_largest, self.rows["born"].max() + 1
        return slot

    def update(self, slots, td_errors):
        log_p = np.log(np.abs(td_errors) + self.eps)
        self.log_largest = log_p.max(initial=self.log_largest)
        unique, last = np.unique(slots[::-1], return_index=True)
        self.rows["log_p"][unique] = log_p[::-1][last]

    def sample(self, batch_size, beta, rng):
        logits = self.alpha * self.rows["log_p"][: len(self)]
        counts = rng.multinomial(batch_size, np.exp(logits - np.logaddexp.reduce(logits)))
        slots = np.repeat(np.arange(len(self)), counts.astype(np.intp))
        return Batch(slots, self.rows["item"][slots], np.exp(beta * (logits.min() - logits[slots])))
