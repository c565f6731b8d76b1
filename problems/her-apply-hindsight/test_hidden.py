import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect, unpack

# No two points of this grid are within 0.007 of being 0.7 apart.
coordinates = st.integers(8, 16).map(lambda quarters: quarters / 4)
paths = st.lists(st.tuples(coordinates, coordinates), min_size=2, max_size=9)


def episode(*boxes, goal=(3.0, 4.0)):
    """The arguments for an episode in which the box visits these positions."""
    states = [np.array([1 + step / 8, 0.5 + step / 16, *box, *goal]) for step, box in enumerate(boxes)]
    actions = [np.array([0.25, 0.125]) for _ in boxes[1:]]
    return states[:-1], actions, states[-1]


def her_states(solution, arguments):
    return unpack(solution.apply_hindsight(*arguments), 2)[0]


def her_rewards(solution, arguments):
    return unpack(solution.apply_hindsight(*arguments), 2)[1]


def test_states(solution):
    """The box's last position becomes the goal of all T + 1 states."""
    expect(
        her_states(solution, episode((2, 2), (3, 2), (4, 2))),
        [[1, 0.5, 2, 2, 4, 2], [1.125, 0.5625, 3, 2, 4, 2], [1.25, 0.625, 4, 2, 4, 2]],
    )


def test_rewards(solution):
    """Each step is rewarded by the state that it led to."""
    expect(her_rewards(solution, episode((2, 2), (3, 2), (4, 2))), [-1, 0])
    expect(her_rewards(solution, episode((1, 3), (2, 3), (3.5, 3), (4, 3))), [-1, 0, 0])


def test_single_step(solution):
    """An episode of one step has two states and one reward."""
    result = solution.apply_hindsight(*episode((2, 2), (2.25, 3.5)))
    expect(result, ([[1, 0.5, 2, 2, 2.25, 3.5], [1.125, 0.5625, 2.25, 3.5, 2.25, 3.5]], [0]))


def test_distance(solution):
    """A step earns 0 when the Euclidean distance is below 0.7, in any direction."""
    boxes = [(0, 0), (2.4, 3.4), (2.5, 3.5), (1.4, 3), (2, 2.2), (1.5, 3.5), (2, 3)]
    expect(her_rewards(solution, episode(*boxes)), [0, -1, 0, -1, -1, 0])
    boxes = [(0, 0), (2.699998, 3), (2.700002, 3), (2, 2.300002), (2, 2.299998), (2, 3)]
    expect(her_rewards(solution, episode(*boxes)), [0, -1, 0, -1, 0])


def test_radius(solution):
    """A box that comes in from afar earns 0 once it is nearer than 0.7, and no sooner."""
    # Small steps, so that one wrong radius gives other rewards than another and is not given its advice.
    distances = [1.5, 1.2, *np.arange(1.025, 0.4, -0.02), 0]
    boxes = [(2, 0), *((2, round(3 - distance, 3)) for distance in distances)]
    expect(her_rewards(solution, episode(*boxes)), [0 if distance < 0.7 else -1 for distance in distances])


def test_success_does_not_end_the_episode(solution):
    """The box may reach the new goal, leave it and come back."""
    boxes = [(4, 1), (4, 1), (2, 1), (4, 1.5), (3, 3), (4, 1)]
    expect(her_rewards(solution, episode(*boxes)), [0, -1, 0, -1, 0])


def test_nothing_moves(solution):
    """If nothing moves, every state is kept and every step earns 0."""
    states = [np.array([1.0, 1.0, 2.0, 2.5, 3.0, 4.0]) for _ in range(4)]
    result = solution.apply_hindsight(states[:3], [np.zeros(2) for _ in range(3)], states[3])
    expect(result, ([[1, 1, 2, 2.5, 2, 2.5]] * 4, [0, 0, 0]))


def test_old_goal_is_forgotten(solution):
    """Reaching the old goal earns nothing, and even a real success is relabelled."""
    expect(her_rewards(solution, episode((2, 2), (3, 4), (1, 1), goal=(3, 4))), [-1, 0])
    result = solution.apply_hindsight(*episode((2, 2), (3.25, 4), goal=(3, 4)))
    expect(result, ([[1, 0.5, 2, 2, 3.25, 4], [1.125, 0.5625, 3.25, 4, 3.25, 4]], [0]))


def test_no_other_rule(solution):
    """Leaving the arena costs nothing extra, and there is no time limit."""
    expect(her_rewards(solution, episode((2, 2), (-1, 2), (5.25, 2), (5.5, 2))), [-1, 0, 0])
    expect(her_rewards(solution, episode((2, 2), (2, 6), (2, -0.25), (2, -0.5))), [-1, 0, 0])
    states = [np.array([1.0, 1.0, 2.0, 2.0, 3.0, 4.0]), np.array([-0.5, 5.5, 2.0, 2.0, 3.0, 4.0])]
    result = solution.apply_hindsight(states[:1], [np.array([-1.0, 1.0])], states[1])
    expect(result, ([[1, 1, 2, 2, 2, 2], [-0.5, 5.5, 2, 2, 2, 2]], [0]))
    boxes = [(2, 2)] * 15 + [(4, 2)] * 106
    expect(her_rewards(solution, episode(*boxes)), [-1] * 14 + [0] * 106)


def test_extreme_coordinates(solution):
    """Tiny, huge and negative coordinates come through as they are."""
    boxes = [(1e-8, -3e-8), (1e8 - 1, -1 / 3), (1e8 - 0.5, -1 / 3), (1e8, -1 / 3)]
    states, actions, goal_state = episode(*boxes, goal=(1e8, -1 / 3))
    expect(solution.apply_hindsight(states, actions, goal_state), ([*states, goal_state], [-1, 0, 0]))
    result = solution.apply_hindsight(*episode((6, 7), (-2e-8, 6)))
    expect(result, ([[1, 0.5, 6, 7, -2e-8, 6], [1.125, 0.5625, -2e-8, 6, -2e-8, 6]], [0]))


@given(boxes=paths)
def test_any_episode(solution, boxes):
    """States and rewards are right for any path of the box."""
    states, actions, goal_state = episode(*boxes)
    relabelled = [[*state[:4], *boxes[-1]] for state in [*states, goal_state]]
    rewards = [0 if math.dist(box, boxes[-1]) < 0.7 else -1 for box in boxes[1:]]
    expect(solution.apply_hindsight(states, actions, goal_state), (relabelled, rewards))
