import numpy as np
import pytest


class Corridor:
    states, actions = 3, 2

    def reset(self):
        self._place = 0
        return 0

    def step(self, action):
        self._place = max(0, self._place + (1 if action else -1))
        return self._place, float(self._place == 2), self._place == 2


def test_one_episode(solution):
    agent = solution.Agent(Corridor(), alpha=0.5, gamma=0.9)
    assert agent.episode(lambda values: 1) == 1
    np.testing.assert_allclose(agent.q, [[0, 0], [0, 0.5], [0, 0]])


def test_the_last_state_has_no_future(solution):
    agent = solution.Agent(Corridor(), alpha=1, gamma=0.9)
    agent.q[2] = 100
    agent.episode(lambda values: 1)
    assert agent.q[1, 1] == pytest.approx(1)


def test_learns_while_exploring(solution):
    rng = np.random.default_rng(0)

    def policy(values):
        return rng.integers(2) if rng.random() < 0.8 else values.argmax()

    agent = solution.Agent(Corridor(), alpha=1, gamma=0.5)
    for _ in range(20):
        agent.episode(policy)
    np.testing.assert_allclose(agent.q[:2], [[0.25, 0.5], [0.25, 1]])
