from collections.abc import Iterator
from itertools import islice

import pytest


def test_primes_never_end(solution):
    primes = solution.primes()
    assert isinstance(primes, Iterator)
    assert (list(islice(primes, 4)), next(primes)) == ([2, 3, 5, 7], 11)


def test_batches_run_out(solution):
    batches = solution.batches("abc", 2)
    assert [next(batches), next(batches)] == [("a", "b"), ("c",)]
    with pytest.raises(StopIteration):
        next(batches)


def test_batches_take_only_what_they_need(solution):
    source = (n for n in range(9))
    assert next(solution.batches(source, 2)) == (0, 1)
    assert next(source) == 2


def test_send(solution):
    mean = solution.running_mean()
    next(mean)
    assert [mean.send(n) for n in (2, 4, 9)] == [2, 3, 5]
