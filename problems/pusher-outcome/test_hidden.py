import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import expect

# No two points of these grids are within 0.007 of being 0.7 apart.
coordinates = st.integers(-1, 21).map(lambda quarters: quarters / 4)
offsets = st.integers(-3, 3).map(lambda quarters: quarters / 4)
points = st.tuples(coordinates, coordinates)
steps = st.lists(st.integers(1, 40), min_size=2, max_size=2).map(sorted)


def state(pusher=(1, 1), box=(2, 2), goal=(4, 3)):
    return np.array([*pusher, *box, *goal], dtype=float)


def test_ordinary_step(solution):
    """An ordinary step costs 1, and the episode goes on."""
    expect(solution.pusher_outcome(state(), 3), (-1, False))
    expect(solution.pusher_outcome(state(), 1), (-1, False))
    expect(solution.pusher_outcome(state(), 19), (-1, False))


def test_success(solution):
    """The episode succeeds when the box is near the goal."""
    expect(solution.pusher_outcome(state(box=(3.75, 3)), 3), (0, True))
    expect(solution.pusher_outcome(state(box=(4, 3)), 1), (0, True))
    expect(solution.pusher_outcome(state(box=(4, 3)), 19), (0, True))


def test_pusher_on_the_goal(solution):
    """It is no success if only the pusher is near the goal."""
    expect(solution.pusher_outcome(state(pusher=(4, 3)), 3), (-1, False))


def test_distance(solution):
    """Near means a Euclidean distance below 0.7, in any direction."""
    for near, far in [
        ((4.4, 3.4), (4.5, 3.5)),
        ((3.4, 3), (4, 2.2)),
        ((4.699998, 3), (4.700002, 3)),
        ((4, 2.300002), (4, 2.299998)),
    ]:
        expect(solution.pusher_outcome(state(box=near), 3), (0, True))
        expect(solution.pusher_outcome(state(box=far), 3), (-1, False))


def test_radius(solution):
    """A box that comes in from afar succeeds once it is nearer than 0.7, and no sooner."""
    # Small steps, so that one wrong radius fails elsewhere than another and is not given its advice.
    for distance in (1.5, 1.2, *np.arange(1.025, 0.6, -0.02), 0.25):
        expected = (0, True) if distance < 0.7 else (-1, False)
        expect(solution.pusher_outcome(state(box=(4, round(3 - distance, 3))), 3), expected)


def test_pusher_leaves(solution):
    """The episode ends when the pusher leaves by any side. The earlier, the higher the cost."""
    expect(solution.pusher_outcome(state(pusher=(-0.1, 1)), 3), (-19, True))
    for outside in [(-1e-8, 2), (2, -1e-8), (5 + 1e-8, 2), (2, 5 + 1e-8), (-1e8, 1e8)]:
        expect(solution.pusher_outcome(state(pusher=outside), 10), (-12, True))


def test_box_leaves(solution):
    """The same holds for the box, and both leaving costs no more than one."""
    expect(solution.pusher_outcome(state(box=(2, 5.5)), 1), (-21, True))
    for outside in [(-1e-8, 2), (2, -1e-8), (5 + 1e-8, 2), (2, 5 + 1e-8)]:
        expect(solution.pusher_outcome(state(box=outside), 10), (-12, True))
    expect(solution.pusher_outcome(state(pusher=(-1, 1), box=(6, 6)), 19), (-3, True))


def test_edges_are_inside(solution):
    """Exactly 0 and 5 are inside the arena, and the goal may lie anywhere."""
    expect(solution.pusher_outcome(state(pusher=(0.01, 4.99), box=(4.99, 0.01)), 3), (-1, False))
    expect(solution.pusher_outcome(state(pusher=(0, 5), box=(5, 0)), 3), (-1, False))
    expect(solution.pusher_outcome(state(pusher=(5, 0), box=(0, 5)), 3), (-1, False))
    expect(solution.pusher_outcome(state(goal=(-1, 6)), 3), (-1, False))
    expect(solution.pusher_outcome(state(box=(5, 0), goal=(5.25, -0.25)), 3), (0, True))


def test_time_limit(solution):
    """The episode ends at step max_steps, which is 20 unless given."""
    expect(solution.pusher_outcome(state(), 20), (-1, True))
    expect(solution.pusher_outcome(state(), 5, 5), (-1, True))
    expect(solution.pusher_outcome(state(), 1, 1), (-1, True))
    expect(solution.pusher_outcome(state(), 20, 50), (-1, False))
    expect(solution.pusher_outcome(state(box=(4, 3)), 30, 50), (0, True))
    expect(solution.pusher_outcome(state(box=(6, 2)), 30, 1000), (-972, True))


def test_order_of_the_rules(solution):
    """Leaving the arena comes before the time limit, and both come before success."""
    expect(solution.pusher_outcome(state(pusher=(1, -1), box=(4, 3)), 3), (-19, True))
    expect(solution.pusher_outcome(state(box=(5.1, 3), goal=(4.6, 3)), 3), (-19, True))
    expect(solution.pusher_outcome(state(pusher=(1, -1)), 20), (-2, True))
    expect(solution.pusher_outcome(state(box=(6, 2)), 5, 5), (-2, True))
    expect(solution.pusher_outcome(state(box=(4, 3)), 20), (-1, True))
    expect(solution.pusher_outcome(state(box=(4, 3)), 5, 5), (-1, True))
    expect(solution.pusher_outcome(state(pusher=(1, -1), box=(4, 3)), 20), (-2, True))


@given(pusher=points, box=points, dx=offsets, dy=offsets, t_and_max_steps=steps)
def test_any_step(solution, pusher, box, dx, dy, t_and_max_steps):
    """The rules hold for any state and step."""
    t, max_steps = t_and_max_steps
    if min(*pusher, *box) < 0 or max(*pusher, *box) > 5:
        expected = -(max_steps - t + 2), True
    elif t < max_steps and math.hypot(dx, dy) < 0.7:
        expected = 0, True
    else:
        expected = -1, t == max_steps
    expect(solution.pusher_outcome(state(pusher, box, (box[0] + dx, box[1] + dy)), t, max_steps), expected)
