"""You change `q` before you have worked out all the errors, so later draws see the changes of earlier ones.
Work out every δ first.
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
    delta = np.zeros(batch_size)
    for j in range(batch_size):
        a_star = q[s_next[j]].argmax()
        delta[j] = r[j] + discount[j] * q_target[s_next[j], a_star] - q[s[j], a[j]]
        q[s[j], a[j]] += rate * w[j] * delta[j]
    buffer.update(slots, delta)
