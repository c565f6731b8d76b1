import math

from hypothesis import assume, given
from hypothesis import strategies as st

from grader.testing import expect_integer

etas = st.integers(99_000, 99_999).map(lambda digits: digits / 100_000)
updates = st.lists(st.integers(1, 2000), min_size=2, max_size=2).map(sorted)


def test_window_shrinks(solution):
    """The window shrinks with each update."""
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 1, 4), 367_142)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 2, 4), 134_793)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 3, 4), 49_488)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 4, 4), 18_169)


def test_whole_buffer(solution):
    """At k = 0, or with η = 1, the window is exactly the whole buffer."""
    for N in (8000, 5, 10_000, 123_457, 1_000_000, 2**31 - 1):
        expect_integer(solution.ere_cutoff(N, 0.996, 0, 4), N)
        expect_integer(solution.ere_cutoff(N, 1.0, 3, 7, 1), N)
    expect_integer(solution.ere_cutoff(8000, 1e-8, 0, 1), 8000)


def test_rounds_down(solution):
    """The product is rounded down, however near the next integer it is."""
    expect_integer(solution.ere_cutoff(10_001, 0.75, 1, 1000), 7500)  # 7500.75
    expect_integer(solution.ere_cutoff(10_001, 0.9998, 1, 1000), 9998)  # 9998.9998
    expect_integer(solution.ere_cutoff(9999, 0.9998, 1, 1000), 9997)  # 9997.0002


def test_fractional_exponent(solution):
    """The exponent 1000·k/K need not be a whole number, and K may exceed 1000."""
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 1, 3), 262_893)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 5, 7), 57_104)
    expect_integer(solution.ere_cutoff(20_001, 0.25, 1, 2000), 10_000)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 1, 1), 18_169)
    expect_integer(solution.ere_cutoff(1_000_000, 1e-08, 1, 30_000), 541_169)
    expect_integer(solution.ere_cutoff(2_000_000_000, 0.999999, 2, 3), 1_998_667_110)


def test_lower_limit(solution):
    """The window never shrinks below c_min, which is 5000 unless given."""
    expect_integer(solution.ere_cutoff(20_000, 0.996, 4, 4), 5000)
    expect_integer(solution.ere_cutoff(9999, 0.5, 1, 1000), 5000)
    expect_integer(solution.ere_cutoff(10_003, 0.5, 1, 1000), 5001)
    expect_integer(solution.ere_cutoff(5001, 0.99, 4, 4), 5000)


def test_other_lower_limits(solution):
    """A c_min that is given replaces 5000, whether it is lower or higher."""
    expect_integer(solution.ere_cutoff(20_000, 0.996, 4, 4, 1000), 1000)
    expect_integer(solution.ere_cutoff(20_000, 0.996, 4, 4, 100), 363)
    expect_integer(solution.ere_cutoff(1_000_000, 0.996, 4, 4, 25_000), 25_000)
    expect_integer(solution.ere_cutoff(300, 0.996, 1, 4, 10), 110)
    expect_integer(solution.ere_cutoff(1000, 0.99, 4, 4, 1), 1)


def test_small_buffer(solution):
    """The window never exceeds the number of transitions stored."""
    expect_integer(solution.ere_cutoff(300, 0.996, 4, 4), 300)
    expect_integer(solution.ere_cutoff(4999, 0.996, 1, 4), 4999)
    expect_integer(solution.ere_cutoff(5000, 0.996, 1, 4), 5000)
    expect_integer(solution.ere_cutoff(1, 0.996, 1, 4), 1)
    expect_integer(solution.ere_cutoff(8000, 0.996, 2, 4, 10_000), 8000)


@given(N=st.integers(1, 10**7), eta=etas, k_and_K=updates, c_min=st.integers(1, 10_000))
def test_any_window(solution, N, eta, k_and_K, c_min):
    """The formula holds for any buffer, η, update and c_min."""
    k, K = k_and_K
    product = N * eta ** (1000 * k / K)
    assume(0.01 < product % 1 < 0.99)
    expect_integer(solution.ere_cutoff(N, eta, k, K, c_min), min(N, max(math.floor(product), c_min)))
