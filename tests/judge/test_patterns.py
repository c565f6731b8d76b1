"""Which submissions count as failing in the same way."""

import pytest

from benchmarks.groups import pattern
from grader.course import load_course
from grader.judge.feedback.patterns import fail_alike
from tests.support.arithmetic import write_course


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ("x * x", "x ** 2", True),
        ("abs(2 * x)", "max(0, 2 * x)", False),
        ("twice", "doubled", True),
        ("x + 'a'", "len(x)", False),
        ("2 * x", "x + x", False),
    ],
)
def test_failures_must_agree_in_values_or_in_the_words_of_the_error(pool, tmp_path, one, other, is_alike):
    problem = load_course(write_course(tmp_path)).problems["double"]
    patterns = [pattern(pool, problem, f"def double(x):\n    return {each}\n") for each in (one, other)]
    assert fail_alike(*patterns) == is_alike
