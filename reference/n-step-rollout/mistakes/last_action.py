"""You store the last action of the m steps. A transition has the action that was taken in its own state, at
t.
"""

from collections.abc import Callable

import numpy as np
from replay_types import Transition


def n_step_transitions(env, policy: Callable[[np.ndarray], int], n: int, gamma: float) -> list[Transition]:
    state, _ = env.reset()
    states, actions, rewards = [state.copy()], [], []
    terminated = truncated = False
    while not (terminated or truncated):
        action = policy(state)
        state, reward, terminated, truncated, _ = env.step(action)
        states.append(state.copy())
        actions.append(action)
        rewards.append(reward)

    T = len(rewards)
    transitions = []
    for t in range(T):
        m = min(n, T - t)
        R = sum(gamma**k * rewards[t + k] for k in range(m))
        discount = 0.0 if terminated and t + m == T else gamma**m
        transitions.append(Transition(states[t], actions[t + m - 1], R, states[t + m], discount))
    return transitions
