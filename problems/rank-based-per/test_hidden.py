import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from grader.testing import expect, expect_integer, play

magnitudes = st.floats(-8, 8).map(lambda exponent: 10**exponent)
errors = magnitudes | magnitudes.map(lambda size: -size) | st.sampled_from([0.0, 1.0, -1.0])
alphas = st.integers(0, 100).map(lambda percent: percent / 100)


def probabilities(ranks, alpha):
    powers = np.array(ranks, dtype=float) ** -alpha
    return powers / powers.sum()


def ranks_of(td_errors):
    """A rank is 1, plus the number of larger errors, plus the number of equal ones further left."""
    sizes = np.abs(td_errors)
    return [1 + np.sum(sizes > size) + np.sum(sizes[:i] == size) for i, size in enumerate(sizes)]


def gaps(N, alpha, k):
    """Each rank's cumulative probability less j/k, with a row for each j < k."""
    return np.cumsum(probabilities(range(1, N + 1), alpha)) - np.arange(1, k)[:, np.newaxis] / k


def ends(N, alpha, k):
    return [*(1 + np.argmax(gaps(N, alpha, k) >= 0, axis=1)), N]


def test_ranks(solution):
    """The larger the error, of either sign, the higher the probability."""
    expect(solution.rank_probabilities(np.array([1.0, 5.0, 3.0]), 1.0), [2 / 11, 6 / 11, 3 / 11])
    expect(solution.rank_probabilities(np.array([0.5, -3.0, 2.0, -1.0]), 1.0), [0.12, 0.48, 0.24, 0.16])
    expect(solution.rank_probabilities(np.array([-4.0]), 1.0), [1.0])


def test_alpha(solution):
    """A smaller α evens the probabilities out."""
    expect(solution.rank_probabilities(np.array([2.0, 9.0, 1.0]), 0.7), probabilities([2, 1, 3], 0.7))


def test_uniform(solution):
    """At α = 0 replay is uniform."""
    expect(solution.rank_probabilities(np.array([2.0, 9.0, 0.0, 1.0]), 0.0), [0.25] * 4)


def test_ties(solution):
    """Among errors of equal size, the lower index ranks first."""
    expect(solution.rank_probabilities(np.array([2.0, 2.0]), 1.0), [2 / 3, 1 / 3])
    expect(solution.rank_probabilities(np.array([0.5, -3.0, 2.0, -2.0]), 1.0), [0.12, 0.48, 0.24, 0.16])
    expect(solution.rank_probabilities(np.array([-2.0, 2.0, 1.0]), 1.0), [6 / 11, 3 / 11, 2 / 11])
    expect(solution.rank_probabilities(np.array([0.0, 0.0, 0.0]), 1.0), [6 / 11, 3 / 11, 2 / 11])


def test_many_ties(solution):
    """Ties keep their order in a long buffer too."""
    for length in (20, 300):
        td_errors = np.random.default_rng(0).integers(-2, 3, size=length).astype(float)
        expect(
            solution.rank_probabilities(td_errors, 0.7),
            probabilities(ranks_of(td_errors), 0.7),
            note="If only ties are out of order: NumPy's default sort is not stable.",
        )


def test_only_order_matters(solution):
    """Only the order of the errors matters, however near or far apart they are."""
    for td_errors in ([1e-8, 1e8, 2e-8], [1, 1 + 2e-12, 1 + 1e-12], [0, 1.00002e-8, 1.00001e-8]):
        expect(solution.rank_probabilities(np.array(td_errors), 1.0), [2 / 11, 6 / 11, 3 / 11])


@given(td_errors=st.lists(errors, min_size=1, max_size=12).map(np.array), alpha=alphas)
def test_any_errors(solution, td_errors, alpha):
    """The probabilities are right for any errors and any α."""
    expect(solution.rank_probabilities(td_errors, alpha), probabilities(ranks_of(td_errors), alpha))


def test_segment_ends(solution):
    """Segment j ends at the first rank whose cumulative probability reaches j/k."""
    expect_integer(solution.segment_ends(4, 1.0, 2), [2, 4])
    expect_integer(solution.segment_ends(100, 0.7, 4), [5, 19, 48, 100])
    expect_integer(solution.segment_ends(8, 0.0, 3), [3, 6, 8])
    expect_integer(solution.segment_ends(2000, 0.5, 3), ends(2000, 0.5, 3))


def test_repeated_ends(solution):
    """One rank may end several segments."""
    expect_integer(solution.segment_ends(5, 1.0, 5), [1, 1, 2, 3, 5])
    expect_integer(solution.segment_ends(2, 0.7, 2), [1, 2])
    expect_integer(solution.segment_ends(50, 1.0, 49), ends(50, 1.0, 49))


def test_last_end(solution):
    """The last segment ends at N, however the sums are rounded."""
    cases = [(N, alpha, 1) for N in range(1, 16) for alpha in (0.0, 0.7)]
    cases += [(N, 1.0, 7) for N in range(7, 27)]
    for case, got in zip(cases, play(solution, [("segment_ends", *case) for case in cases]), strict=True):
        expect_integer(got, ends(*case), note="A sum of probabilities may be rounded to just under 1.")


@given(N=st.integers(1, 200), alpha=alphas, k=st.integers(1, 32))
def test_any_segments(solution, N, alpha, k):
    """The ends are right for any N, α and k."""
    k = min(k, N)
    assume(np.all(np.abs(gaps(N, alpha, k)) > 1e-5))
    expect_integer(solution.segment_ends(N, alpha, k), ends(N, alpha, k))
