"""You replace `q[s, a]` with the change. Add the change to it."""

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
    q[s, a] = rate * w * delta
    buffer.update(slots, delta)
