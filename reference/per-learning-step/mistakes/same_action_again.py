"""You value the next state at the action that was just taken. Use the action that `q` rates highest there."""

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
    a_star = a
    delta = r + discount * q_target[s_next, a_star] - q[s, a]
    np.add.at(q, (s, a), rate * w * delta)
    buffer.update(slots, delta)
