"""Gives out each transition as soon as it is known, from a queue of the last n steps."""

from collections import deque

import numpy as np
from replay_types import Transition


def n_step_transitions(env, policy, n, gamma):
    return list(stream(env, policy, n, gamma))


def stream(env, policy, n, gamma):
    queue, done = deque(), False
    state = np.array(env.reset()[0])
    while not done:
        action = policy(state)
        seen, reward, terminated, truncated, _ = env.step(action)
        queue.append((state, action, reward))
        state, done = np.array(seen), terminated or truncated
        while len(queue) == n or (done and queue):
            total, discount = 0.0, 1.0
            for _, _, paid in queue:
                total += discount * paid
                discount *= gamma
            first_state, first_action, _ = queue.popleft()
            yield Transition(first_state, first_action, total, state, discount * (not terminated))
