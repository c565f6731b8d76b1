"""One transition at a time, with no NumPy."""


def double_dqn_td_error(q, actions, rewards, terminated, q_next_online, q_next_target, gamma):
    errors = []
    for row, action in enumerate(actions):
        target = rewards[row]
        if not terminated[row]:
            _, value = max(zip(q_next_online[row], q_next_target[row], strict=True))
            target += gamma * value
        errors.append(target - q[row][action])
    return errors
