"""A right sampler fails each `expect_distribution` with probability under 1e-12, and each assertion about
chance with the probability noted beside it. There are fewer than 100 of them, so it fails this file with
probability under 1e-10.
"""

import numpy as np
import pytest

from grader.testing import as_array, expect, expect_distribution, play

PATH = np.array([[2.0, 2.0], [2.5, 1.5], [1.25, 3.0], [4.0, -0.5], [3.5, 2.75]])  # T = 4
ROWS = "The numbers are rows of `achieved`."


def rows_of(goals, achieved):
    """The first row of `achieved` that each goal equals."""
    equal = np.isclose(goals[:, None], achieved, rtol=1e-6, atol=0).all(axis=2)
    assert equal.any(axis=1).all(), "Some of your goals are not rows of `achieved`."
    return equal.argmax(axis=1)


def draw_rows(solution, achieved, t, k, strategy, seed=0):
    goals = solution.sample_goals(achieved, t, k, strategy, np.random.default_rng(seed))
    return rows_of(as_array(goals, (k, achieved.shape[1])), achieved)


def test_final(solution):
    """The final strategy gives k copies of the last row, for any transition."""
    rng = np.random.default_rng(0)
    expect(solution.sample_goals(PATH, 1, 3, "final", rng), [[3.5, 2.75]] * 3)
    expect(solution.sample_goals(PATH, 0, 1, "final", rng), [[3.5, 2.75]])
    expect(solution.sample_goals(PATH, 3, 8, "final", rng), [[3.5, 2.75]] * 8)


def test_future(solution):
    """The future strategy draws uniformly from rows t + 1 to T."""
    expect_distribution(draw_rows(solution, PATH, 1, 4000, "future"), [0, 0, 1 / 3, 1 / 3, 1 / 3], ROWS)
    expect_distribution(draw_rows(solution, PATH, 0, 1000, "future"), [0, 0.25, 0.25, 0.25, 0.25], ROWS)
    expect_distribution(draw_rows(solution, PATH, 2, 1000, "future"), [0, 0, 0, 0.5, 0.5], ROWS)


def test_future_of_the_last_transition(solution):
    """The future of the last transition is row T alone."""
    expect_distribution(draw_rows(solution, PATH, 3, 500, "future"), [0, 0, 0, 0, 1], ROWS)


def test_episode(solution):
    """The episode strategy draws uniformly from rows 1 to T, whatever t is."""
    expect_distribution(draw_rows(solution, PATH, 2, 4000, "episode"), [0, 0.25, 0.25, 0.25, 0.25], ROWS)
    expect_distribution(draw_rows(solution, PATH, 0, 1000, "episode"), [0, 0.25, 0.25, 0.25, 0.25], ROWS)
    expect_distribution(draw_rows(solution, PATH, 3, 1000, "episode"), [0, 0.25, 0.25, 0.25, 0.25], ROWS)


def test_shapes(solution):
    """The result has shape (k, d), also when T, k or d is 1."""
    rng = np.random.default_rng(0)
    for strategy in ("final", "future", "episode"):
        for k in (40, 1):
            expect(solution.sample_goals(np.array([[1.0], [2.5]]), 0, k, strategy, rng), [[2.5]] * k)
            achieved = np.array([[0.0, 1.0, 2.0], [1e-8, -1e8, 1 / 3]])
            expect(solution.sample_goals(achieved, 0, k, strategy, rng), [achieved[1]] * k)


def test_resting_and_long_episodes(solution):
    """Every row counts once, in an episode that rests in one place and in a long one."""
    resting = np.array([[2.0], [3.0], [3.0], [3.0], [4.0]])
    note = "The numbers are rows of `achieved`. Row 1 also stands for the rows that equal it."
    expect_distribution(draw_rows(solution, resting, 1, 2000, "future"), [0, 2 / 3, 0, 0, 1 / 3], note)
    expect_distribution(draw_rows(solution, resting, 1, 1000, "episode"), [0, 0.75, 0, 0, 0.25], note)
    long = np.arange(301.0).reshape(301, 1)
    expect_distribution(draw_rows(solution, long, 20, 500, "future"), [0] * 21 + [1 / 280] * 280, ROWS)
    expect_distribution(draw_rows(solution, long, 20, 500, "episode"), [0] + [1 / 300] * 300, ROWS)
    # With 40 draws to a row, even one row that is left out shows.
    for strategy in ("future", "episode"):
        expect_distribution(draw_rows(solution, long[:111], 0, 4400, strategy), [0] + [1 / 110] * 110, ROWS)


def test_rows_repeat(solution):
    """Draws are made with replacement."""
    long = np.arange(201.0).reshape(201, 1)
    for strategy in ("future", "episode"):
        rows = draw_rows(solution, long, 5, 150, strategy)  # All differ with probability under 1e-34.
        assert len(set(rows)) < 150, "No row came up twice in 150 goals. Draw with replacement."


def expect_independent(first_rows, second_rows):
    """Each of these draws is from two rows, one of which is row 2."""
    note = "This counts pairs of goals by which of the two is row 2: both (0), one (1 and 2), or neither (3)."
    expect_distribution(2 * (first_rows != 2) + (second_rows != 2), [0.25] * 4, note)


def test_independent_draws(solution):
    """No goal says anything about another, among many goals or few."""
    for strategy, achieved in [("future", PATH[:4]), ("episode", PATH[:3])]:
        rows = draw_rows(solution, achieved, 1, 1000, strategy)
        expect_independent(rows[0::2], rows[1::2])
        expect_independent(rows[:500], rows[500:])
        results = play(solution, [("sample_goals", achieved, 1, 2, strategy, np.random.default_rng(1))] * 120)
        rows = rows_of(np.vstack([as_array(goals, (2, 2)) for goals in results]), achieved)
        expect_independent(rows[0::2], rows[1::2])


def test_randomness_comes_from_rng(solution):
    """The goals depend on rng alone, and drawing moves rng on."""
    for strategy in ("future", "episode"):
        rng = np.random.default_rng(7)
        first, second = play(solution, [("sample_goals", PATH, 0, 40, strategy, rng)] * 2)
        again = solution.sample_goals(PATH, 0, 40, strategy, np.random.default_rng(7))
        assert np.array_equal(first, again), "Two generators with one seed gave different goals."
        # Two results agree by chance with probability 4^-40.
        assert not np.array_equal(first, second), "Two calls in a row with one generator gave the same goals."
        other = solution.sample_goals(PATH, 0, 40, strategy, np.random.default_rng(8))
        assert not np.array_equal(first, other), "Generators with the seeds 7 and 8 gave the same goals."


def test_unknown_strategy(solution):
    """Any other strategy raises ValueError."""
    for strategy in ("random", "", "Future", "fin", "episodes"):
        for achieved, t in [(PATH, 1), (PATH[:2], 0)]:
            with pytest.raises(ValueError):
                solution.sample_goals(achieved, t, 2, strategy, np.random.default_rng(0))
