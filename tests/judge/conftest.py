from textwrap import dedent

import pytest

from tests.support.problems import write_problem


@pytest.fixture
def grade(pool, tmp_path):
    """Grades code against a problem that is written on the spot."""

    def run(hidden, code, **problem):
        return pool.grade(
            write_problem(tmp_path, hidden, problem.pop("reference", code), **problem), dedent(code)
        )

    return run
