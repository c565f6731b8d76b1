"""Every script that a known mistake is offered gives, in the scratch pane, just what the test got."""

import sys
from contextlib import closing

import numpy as np
import pytest

from grader.course import load_course
from grader.judge.grading import Grading, Options
from grader.judge.suite.pytest_adapter import Suite
from grader.problem_spec import spec_of
from grader.provided_folders import ProvidedFolders
from grader.runtimes.native.channel import ChildChannel
from grader.runtimes.native.forkserver_client import ForkServer
from tests.support.scratch import run_scratch

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning:solution")]

MAY_HAVE_NONE = ("slow", "missing", "distribution")
TOO_LONG = {
    "greedy-queue": ("test_many_replacements", "test_unused_room_is_free", "test_logarithmic_time"),
    "her-goal-strategies": ("test_randomness_comes_from_rng",),
    "replay-buffer": ("test_given_generator",),
    "sac-targets": ("test_extreme_targets",),
}
"""The tests whose inputs or histories can pass the limit. Every other failure must have a script."""
KEEPS_EARLIER_TESTS_DATA = ("replay-buffer", "shared_storage")
"""The one exception: this mistake fails with whatever all the earlier tests have added."""
WITH_CALLBACKS = ("n-step-rollout", "per-learning-step")
"""Every test of these passes an object of its own, which no script can make."""


@pytest.fixture(scope="module")
def fork_server():
    started = ForkServer("full")
    assert started.wait_until_ready() is None
    return started


@pytest.fixture(scope="module")
def folders():
    with closing(ProvidedFolders()) as folders:
        yield folders


def failures_of(fork_server, suite, code):
    """Each failed test, beside the judge's own record, which holds the values that the test got."""
    fork_server.reset()
    rules = suite.spec.get("rules")
    grading = Grading(
        suite, None, code, lambda: ChildChannel(fork_server, 512, rules), "native", Options(diagnose=False)
    )
    return [(test, grading._failures[test.id]) for test in grading.run([]).tests if test.detail]


def check(code, detail, failure):
    with np.printoptions(floatmode="unique", threshold=sys.maxsize, linewidth=sys.maxsize):
        output = run_scratch(code, detail.script)
        if failure.kind == "exception":
            assert f"\n{detail.summary.splitlines()[0]}\n" in output
            frame = detail.frames[-1]
            assert f'File "solution.py", line {frame.line}, in {frame.function}' in output
        elif failure.kind == "signature":
            assert f"\nTypeError: {failure.call.name}() " in output
        elif failure.kind == "changed argument":
            before = repr(failure.call.args[int(failure.key)]) + "\n"
            assert before in output and not output.endswith(before) and "Traceback" not in output
        elif failure.kind == "distribution":
            assert output.endswith(repr(failure.comparison.got) + "\n")
        else:
            assert ("\n" + output).endswith(f"\n{failure.call.result!r}\n")


@pytest.mark.parametrize("slug", [slug for slug in load_course().problems if slug not in WITH_CALLBACKS])
def test_offered_scripts_reproduce_their_failures(course, fork_server, folders, slug):
    problem = course.problem(slug)
    spec = spec_of(problem, {"test_hidden.py": problem.tests["test_hidden.py"]})
    if problem.provided:
        spec["rules"]["folder"] = str(folders.folder_of(problem))
    suite = Suite(spec)
    suite.restore(suite.record())
    offered = 0
    for mistake in problem.mistakes:
        for test, failure in failures_of(fork_server, suite, mistake.source):
            if test.detail.script:
                offered += 1
                with suite.provided.in_use():
                    check(mistake.source, test.detail, failure)
            elif (slug, mistake.name) != KEEPS_EARLIER_TESTS_DATA:
                assert failure.kind in MAY_HAVE_NONE or test.id in TOO_LONG.get(slug, ()), mistake.name
    assert offered
