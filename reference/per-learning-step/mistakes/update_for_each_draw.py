"""You call `buffer.update` for each draw. Collect the errors, and call it once with all of them."""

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
    np.add.at(q, (s, a), rate * w * delta)
    for j in range(batch_size):
        buffer.update(slots[j : j + 1], delta[j : j + 1])
