"""Works out all the sums at once, as a convolution, and the other fields as arrays."""

import copy

import numpy as np
from replay_types import Transition


def n_step_transitions(env, policy, n, gamma):
    steps = [copy.deepcopy(env.reset())]
    actions = []
    while len(steps) == 1 or not any(steps[-1][2:4]):
        actions.append(policy(steps[-1][0]))
        steps.append(copy.deepcopy(env.step(actions[-1])))

    states = np.stack([step[0] for step in steps])
    rewards = np.array([step[1] for step in steps[1:]], dtype=float)
    T = len(rewards)
    sums = np.convolve(rewards[::-1], gamma ** np.arange(n))[:T][::-1]
    spans = np.minimum(n, np.arange(T, 0, -1))
    discounts = np.power(gamma, spans)
    if steps[-1][2]:
        discounts[-n:] = 0
    return list(map(Transition, states, np.array(actions), sums, states[np.arange(T) + spans], discounts))
