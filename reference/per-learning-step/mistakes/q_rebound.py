"""The caller's `q` does not change. `q = q + ...` and `q = q.copy()` make a new table, and `q[s][a]` with
arrays writes into a copy. Write into `q` itself.
"""

import numpy as np


def learning_step(
    q: np.ndarray,
    q_target: np.ndarray,
    buffer,
    batch_size: int,
    beta: float,
    rate: float,
    rng: np.random.Generator,
) -> None:
    slots, batch, w = buffer.sample(batch_size, beta, rng)
    s, a, r, s_next, discount = batch
    a_star = q[s_next].argmax(axis=1)
    delta = r + discount * q_target[s_next, a_star] - q[s, a]
    change = np.zeros_like(q)
    np.add.at(change, (s, a), rate * w * delta)
    q = q + change
    buffer.update(slots, delta)
