"""One transition at a time, and each parameter as a step towards the online one."""


def soft_q_target(rewards, terminated, q1_next, q2_next, log_pi_next, gamma, alpha):
    targets = []
    for i, reward in enumerate(rewards):
        if terminated[i]:
            targets.append(reward)
        else:
            targets.append(reward + gamma * min(q1_next[i], q2_next[i]) - gamma * alpha * log_pi_next[i])
    return targets


def polyak_update(target, online, tau):
    return tuple(target[i] + tau * (online[i] - target[i]) for i in range(len(target)))
