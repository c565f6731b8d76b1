import numpy as np


class Agent:
    def __init__(self, env, alpha, gamma):
        self.env, self.alpha, self.gamma = env, alpha, gamma
        self.q = np.zeros((env.states, env.actions))

    def episode(self, policy):
        state, done, total = self.env.reset(), False, 0
        while not done:
            action = policy(self.q[state])
            following, reward, done = self.env.step(action)
            target = reward + (0 if done else self.gamma * self.q[following].max())
            self.q[state, action] += self.alpha * (target - self.q[state, action])
            state, total = following, total + reward
        return total
