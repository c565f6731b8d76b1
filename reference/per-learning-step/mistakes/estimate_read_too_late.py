"""You read `q[s, a]` after earlier draws have changed it, so a repeated draw gets a smaller error. Work out
every δ before you change `q`.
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
    delta = r + discount * q_target[s_next, q[s_next].argmax(axis=1)]
    for j in range(batch_size):
        delta[j] -= q[s[j], a[j]]
        q[s[j], a[j]] += rate * w[j] * delta[j]
    buffer.update(slots, delta)
