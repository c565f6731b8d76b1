"""What a problem's tests import. docs/authors/reference-tests.md describes each of these."""

from grader.judge.checks.compare import as_array, expect, expect_integer, unpack
from grader.judge.checks.distribution import expect_distribution
from grader.judge.checks.program import run_program
from grader.judge.checks.timing import expect_log_time
from grader.judge.client.proxy import play

__all__ = [
    "as_array",
    "expect",
    "expect_distribution",
    "expect_integer",
    "expect_log_time",
    "play",
    "run_program",
    "unpack",
]
