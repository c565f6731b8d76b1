"""The tests find no function `apply_hindsight`. If yours is a method, as in CMU's environment, move it out
of the class and remove `self`.
"""

import numpy as np


class Pusher:
    def apply_hindsight(self, states, actions, goal_state):
        goal = goal_state[2:4]
        her_states = np.array([*states, goal_state])
        her_states[:, 4:] = goal
        distances = np.linalg.norm(her_states[1:, 2:4] - goal, axis=1)
        return her_states, np.where(distances < 0.7, 0.0, -1.0)
