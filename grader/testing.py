"""What a problem's tests import. docs/authors.md describes each of these."""

from grader.judge.compare import as_array, expect, expect_integer, unpack
from grader.judge.distribution import expect_distribution
from grader.judge.proxy import play
from grader.judge.timing import expect_log_time

__all__ = ["as_array", "expect", "expect_distribution", "expect_integer", "expect_log_time", "play", "unpack"]
