"""One step at a time, with lists and no NumPy."""

import math


def apply_hindsight(states, actions, goal_state):
    _, _, goal_x, goal_y, _, _ = goal_state
    her_states = [[*state[:4], goal_x, goal_y] for state in [*states, goal_state]]
    her_rewards = []
    for step in range(len(actions)):
        box_x, box_y = her_states[step + 1][2:4]
        her_rewards.append(0 if math.hypot(box_x - goal_x, box_y - goal_y) < 0.7 else -1)
    return her_states, her_rewards
