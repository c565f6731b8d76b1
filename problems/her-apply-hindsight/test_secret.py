import numpy as np
import pytest

from grader.testing import expect

from .test_hidden import her_rewards, her_states

pytestmark = pytest.mark.points(5)


def unseen_episodes(seed):
    """Episodes whose box is scattered about its last position, clearly nearer or farther than 0.7."""
    rng = np.random.default_rng(seed)
    for T in (1, 2, 3, 5, 6, 11, 20, 37):
        states = rng.uniform(-0.5, 5.5, size=(T + 1, 6))
        states[:, 4:] = rng.uniform(2.7, 4.6, size=2)
        distances = 0.7 + rng.choice([-1, 1], T) * 10 ** rng.uniform(-4, -0.2, T)
        angles = rng.uniform(0, 2 * np.pi, T)
        states[:T, 2] = states[T, 2] + distances * np.cos(angles)
        states[:T, 3] = states[T, 3] + distances * np.sin(angles)
        yield list(states[:T]), list(rng.uniform(-1, 1, size=(T, 2))), states[T]


def test_unseen_states(solution, reference):
    """The states of unseen episodes."""
    for arguments in unseen_episodes(5301):
        expect(her_states(solution, arguments), her_states(reference, arguments))


def test_unseen_rewards(solution, reference):
    """The rewards of unseen episodes."""
    for arguments in unseen_episodes(5302):
        expect(her_rewards(solution, arguments), her_rewards(reference, arguments))
