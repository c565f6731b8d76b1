"""Treats the table as a linear network on one-hot states, and takes a step of gradient descent."""

import numpy as np


def learning_step(q, q_target, buffer, batch_size, beta, rate, rng):
    slots, batch, weights = buffer.sample(batch_size, beta, rng)
    states, actions = np.arange(q.shape[0]), np.arange(q.shape[1])
    x, x_next = batch.state[:, None] == states, batch.next_state[:, None] == states
    taken = batch.action[:, None] == actions
    best = (x_next @ q).argmax(axis=1)[:, None] == actions
    targets = batch.reward + batch.discount * (x_next @ q_target * best).sum(axis=1)
    residuals = (x @ q * taken).sum(axis=1) - targets
    gradient = x.T @ (taken * (weights * residuals)[:, None])
    q[...] = q - rate * gradient
    buffer.update(slots, -residuals)
