import pytest

from grader.course import load_course
from grader.runtimes.native.pool import JudgePool

pytest.register_assert_rewrite("tests.faults.cases", "tests.sandbox.guards", "tests.support")


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def pool():
    with JudgePool(1) as pool:
        yield pool
