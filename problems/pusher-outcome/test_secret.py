import numpy as np
import pytest

from grader.testing import expect, play

pytestmark = pytest.mark.points(5)


def unseen_states(rng, count):
    """States in and around the arena, with the goal clearly nearer or farther than 0.7 from the box."""
    for _ in range(count):
        bodies = rng.uniform(-0.3, 5.3, size=4)
        if rng.random() < 0.3:
            bodies = bodies.clip(0, 5)  # What was outside is now exactly on an edge.
        distance = 0.7 + rng.choice([-1, 1]) * 10 ** rng.uniform(-4, -0.2)
        angle = rng.uniform(0, 2 * np.pi)
        yield np.append(bodies, bodies[2:] + distance * np.array([np.cos(angle), np.sin(angle)]))


def expect_same_outcomes(solution, reference, steps):
    for got, expected in zip(play(solution, steps), play(reference, steps), strict=True):
        expect(got, expected)


def test_default_time_limit(solution, reference):
    """Unseen states at every step of an episode."""
    states = unseen_states(np.random.default_rng(5901), 40)
    steps = [("pusher_outcome", state, index % 20 + 1) for index, state in enumerate(states)]
    expect_same_outcomes(solution, reference, steps)


def test_other_time_limits(solution, reference):
    """Unseen states under other time limits."""
    rng = np.random.default_rng(5902)
    times = [(1, 1), (2, 3), (3, 3), (20, 33), (32, 33), (33, 33)]
    steps = [("pusher_outcome", state, *time) for time in times for state in unseen_states(rng, 6)]
    expect_same_outcomes(solution, reference, steps)
