import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from grader.testing import expect_integer

magnitudes = st.floats(-8, 8).map(lambda exponent: 10**exponent)
priority_lists = st.lists(magnitudes | st.just(0.0), min_size=1, max_size=12).filter(any)
uniform_lists = st.lists(st.integers(1, 996).map(lambda n: n / 997), min_size=1, max_size=12)


def sample(solution, priorities, uniforms):
    return solution.stratified_sample(np.array(priorities, dtype=float), np.array(uniforms, dtype=float))


def masses(priorities, uniforms):
    return [(j + u) * sum(priorities) / len(uniforms) for j, u in enumerate(uniforms)]


def draws(priorities, uniforms):
    """For each mass, the first index whose running sum exceeds it."""
    running = np.cumsum(priorities)
    return [np.argmax(running > mass) for mass in masses(priorities, uniforms)]


def clear_of_boundaries(priorities, uniforms):
    gaps = np.subtract.outer(masses(priorities, uniforms), np.cumsum([0, *priorities]))
    return np.abs(gaps).min() > 1e-9 * sum(priorities)


def test_one_draw_per_segment(solution):
    """Each draw comes from its own segment."""
    expect_integer(sample(solution, [1, 2, 3, 4], [0.7, 0.1, 0.5, 0.3]), [1, 1, 3, 3])
    expect_integer(sample(solution, [1, 1, 1], [0.5, 0.5, 0.5]), [0, 1, 2])


def test_place_in_segment(solution):
    """Each uniform number sets the place within its segment."""
    expect_integer(sample(solution, [1, 1, 1, 1, 1, 1], [0.9, 0.1]), [2, 3])
    expect_integer(sample(solution, [1, 1, 1, 1, 1, 1], [0.1, 0.9]), [0, 5])
    expect_integer(sample(solution, [0.4, 0.1, 0.3, 0.2], [0.9, 0.4, 0.5]), [0, 1, 3])


def test_boundaries(solution):
    """A mass on a boundary belongs to the next index whose priority is not 0."""
    expect_integer(sample(solution, [1, 0, 3, 4], [0.5, 0, 0.25, 0.9]), [2, 2, 3, 3])
    expect_integer(sample(solution, [1, 1, 1, 1], [0, 0, 0, 0]), [0, 1, 2, 3])
    expect_integer(sample(solution, [0, 0, 2, 0, 0, 2, 0], [0, 0]), [2, 5])


def test_any_batch_size(solution):
    """There may be one draw, one transition, or more draws than transitions."""
    expect_integer(sample(solution, [3, 1, 2], [0.6]), [1])
    expect_integer(sample(solution, [0.7], [0.2, 0.9, 0.4]), [0, 0, 0])
    expect_integer(sample(solution, [5], [0]), [0])
    expect_integer(sample(solution, [3, 1], [0.5, 0.5, 0.5, 0.9, 0.1]), [0, 0, 0, 1, 1])


def test_close_to_a_boundary(solution):
    """The two sides of a boundary are told apart, for tiny and huge priorities too."""
    for scale in (1, 1e-7, 1e8):
        priorities = scale * np.array([0.1, 0.2, 0.3, 0.4, 0])
        expect_integer(sample(solution, priorities, [0.6 - 4e-9, 0.2 - 4e-9]), [1, 2])
        expect_integer(sample(solution, priorities, [0.6 + 4e-9, 0.2 + 4e-9]), [2, 3])
        expect_integer(sample(solution, priorities, [4e-9, 1 - 4e-9]), [0, 3])
    expect_integer(sample(solution, [1e-8, 1, 1e-8], [1e-8, 1 - 1e-8]), [0, 2])
    expect_integer(sample(solution, [1e-8, 1e-8, 1e-8], [0.2, 0.8]), [0, 2])


def test_long_buffer(solution):
    """A batch from a long buffer spreads over all of it."""
    rng = np.random.default_rng(0)
    priorities, uniforms = rng.exponential(size=1000), rng.random(49)
    expect_integer(sample(solution, priorities, uniforms), draws(priorities, uniforms))


@given(priorities=priority_lists, uniforms=uniform_lists)
def test_any_priorities(solution, priorities, uniforms):
    """The draws are right for any priorities and any uniform numbers."""
    assume(clear_of_boundaries(priorities, uniforms))
    expect_integer(sample(solution, priorities, uniforms), draws(priorities, uniforms))
