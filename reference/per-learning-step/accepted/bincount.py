"""Values every state once, and adds up the changes in a flat table."""

import numpy as np


def learning_step(q, q_target, buffer, batch_size, beta, rate, rng):
    slots, batch, weights = buffer.sample(batch_size, beta, rng)
    values = np.take_along_axis(q_target, q.argmax(axis=1, keepdims=True), axis=1).ravel()
    entries = np.ravel_multi_index((batch.state, batch.action), q.shape)
    errors = batch.reward - q.take(entries) + batch.discount * values[batch.next_state]
    q += rate * np.bincount(entries, weights * errors, minlength=q.size).reshape(q.shape)
    buffer.update(slots, errors)
