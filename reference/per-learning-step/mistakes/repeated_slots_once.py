"""You count a slot once, however often it was drawn. Every draw makes its own change: being drawn more
often is how a priority has its effect.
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
    _, first = np.unique(slots, return_index=True)
    np.add.at(q, (s[first], a[first]), (rate * w * delta)[first])
    buffer.update(slots, delta)
