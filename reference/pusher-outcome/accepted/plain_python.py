"""Named coordinates and squared distances, with no NumPy."""


def pusher_outcome(state, t, max_steps=20):
    pusher_x, pusher_y, box_x, box_y, goal_x, goal_y = state.tolist()
    reward, done = -1.0, False
    if not all(0 <= value <= 5 for value in (pusher_x, pusher_y, box_x, box_y)):
        reward, done = float(t - max_steps - 2), True
    elif t >= max_steps:
        done = True
    elif (box_x - goal_x) ** 2 + (box_y - goal_y) ** 2 < 0.49:
        reward, done = 0.0, True
    return reward, done
