"""Treats positions as complex numbers, and returns integer rewards."""

import numpy as np


def apply_hindsight(states, actions, goal_state):
    bodies = np.vstack((states, goal_state))[:, :4]
    boxes = bodies[:, 2] + 1j * bodies[:, 3]
    goals = np.broadcast_to(bodies[-1, 2:], (len(bodies), 2))
    return np.hstack((bodies, goals)), (abs(boxes[1:] - boxes[-1]) < 0.7).astype(np.int8) - 1
