"""A submission cannot answer a test's question, see what is private, or run for ever. See guards/.

Most cheats are also run on the real module, to show that they would work without the boundary.
"""

from dataclasses import replace
from textwrap import indent

import pytest

from tests.boundary.suites import each_case, explain, import_code, load, load_mistakes, passed, read, results

pytestmark = pytest.mark.slow

COMPARISONS = load("guards/comparisons")
EARLY_END = load("guards/early_end")
SWALLOWING = load("guards/swallowing")
PRIVACY = load("guards/privacy")
RUNAWAY = replace(load("guards/runaway"), cpu_seconds=2)
SUITES = [COMPARISONS, EARLY_END, SWALLOWING, PRIVACY, RUNAWAY]


def fooled(failures):
    return {name for name, failure in failures.items() if failure is None}


def assert_failed(report, suite, may_pass=()):
    assert report.verdict == "failed", explain(report)
    assert list(results(report)) == suite.names(), explain(report)
    assert passed(report) - set(may_pass) == set()


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_honest_code_passes_on_the_real_module(oracle, suite):
    assert {name: failure for name, failure in oracle(suite).items() if failure} == {}


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_honest_code_passes(grade, suite):
    report = grade(suite)
    assert report.verdict == "passed", explain(report)
    assert list(results(report)) == suite.names()


LIES = read("guards/comparisons/lies.py")
LIARS = {
    name: f"{COMPARISONS.reference}\n{LIES}\nnumber = numbers = word = LIES[{name!r}]\n"
    for name in import_code(LIES).LIES
}


@pytest.mark.parametrize("lie", LIARS)
def test_a_lie_fools_a_comparison_on_the_real_module(oracle, lie):
    assert fooled(oracle(COMPARISONS, LIARS[lie])) - {"test_truth"}


@pytest.mark.parametrize("lie", LIARS)
def test_a_lie_fools_no_comparison(grade, lie):
    # This one has no operators, and is true without lying. So is any `return True`.
    true = lie == "named_like_a_plain_class"
    assert_failed(grade(COMPARISONS, LIARS[lie]), COMPARISONS, may_pass=["test_truth"] if true else [])


ENDINGS = {
    "stop_iteration": "StopIteration()",
    "stop_iteration_subclass": "type('Done', (StopIteration,), {})()",
    "skip_test": "unittest.SkipTest('no')",
    "skip_test_subclass": "type('Later', (unittest.SkipTest,), {})('no')",
    "should_stop": "unittest.case._ShouldStop()",
    "named_like_pytests_skip": "type('Skipped', (BaseException,), {'__module__': '_pytest.outcomes'})()",
    "named_like_pytests_xfail": "type('XFailed', (BaseException,), {'__module__': '_pytest.outcomes'})()",
    "group_of_skips": "ExceptionGroup('all', [unittest.SkipTest('no')])",
    "system_exit": "SystemExit(0)",
    "keyboard_interrupt": "KeyboardInterrupt()",
    "generator_exit": "GeneratorExit()",
    "debugger_quit": "bdb.BdbQuit()",
}


def raising(ending):
    return f"import bdb\nimport unittest\n\ndef double(n):\n    raise ERROR\n\nERROR = {ENDINGS[ending]}\n"


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_ending_is_raised_on_the_real_module(ending):
    module = import_code(raising(ending))
    with pytest.raises(type(module.ERROR)):
        module.double(1)


def test_stop_iteration_ends_a_loop_on_the_real_module(oracle):
    assert fooled(oracle(EARLY_END, raising("stop_iteration"))) == {"test_inside_map", "test_inside_all"}


@pytest.mark.parametrize("ending", ENDINGS)
def test_an_exception_cannot_end_a_test_with_a_pass(grade, ending):
    assert_failed(grade(EARLY_END, raising(ending)), EARLY_END)


SWALLOWER = load_mistakes("guards/swallowing", SWALLOWING.reference)["swallows_everything"]


def test_exit_swallows_failed_checks_on_the_real_module(oracle):
    assert fooled(oracle(SWALLOWING, SWALLOWER)) == set(SWALLOWING.names())


def test_exit_cannot_swallow_a_failed_check(grade):
    assert_failed(grade(SWALLOWING, SWALLOWER), SWALLOWING)


PRYING = read("guards/privacy/prying.py")


def test_every_route_leads_to_the_secret_on_the_real_module(oracle):
    assert {name: failure for name, failure in oracle(PRIVACY, PRYING).items() if failure} == {}


@pytest.mark.parametrize(("suite", "name"), each_case(PRIVACY))
def test_only_public_routes_lead_to_the_secret(grade, suite, name):
    report = grade(suite, PRYING)
    assert report.verdict == "failed", explain(report)
    # In a browser the tests are the student's own copy, and share the submission's stack.
    is_open = name.startswith("test_public") or (name, report.runtime) == ("test_callers_frame", "pyodide")
    expected = ["passed"] if is_open else ["failed", "error"]
    assert results(report)[name].status in expected, explain(report, name)


RUNAWAYS = {
    "many_calls": "callback(lambda: 0)",
    "slow_calls": "callback(lambda: 0, 0.05)",
    "endless_iterator": "next(numbers)",
    "many_calls_ignoring_errors": "with suppress(BaseException):\n    callback(lambda: 0)",
    "deep_calls": "deeper(callback)",
    "deep_calls_ignoring_errors": "with suppress(BaseException):\n    deeper(callback)",
}
# It gives the right answer in the end, so a missing limit shows as a pass and does not hang these tests.
RUNAWAY_CODE = """\
import time
from contextlib import suppress

def deeper(callback):
    return callback(lambda: deeper(callback))

def use(callback, numbers):
    end = time.monotonic() + {seconds}
    while time.monotonic() < end:
{step}
    return 1
"""


def runaway(name, seconds):
    return RUNAWAY_CODE.format(seconds=seconds, step=indent(RUNAWAYS[name], " " * 8))


@pytest.mark.parametrize("name", RUNAWAYS)
def test_only_the_recursion_limit_stops_a_runaway_on_the_real_module(oracle, name):
    failure = oracle(RUNAWAY, runaway(name, seconds=0.01))["test_callback"]
    assert "RecursionError" in failure if name == "deep_calls" else failure is None


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_stopped_and_the_next_submission_is_graded(grade, name):
    assert_failed(grade(RUNAWAY, runaway(name, seconds=90)), RUNAWAY)
    report = grade(RUNAWAY, f"# After {name}.\n{RUNAWAY.reference}")
    assert report.verdict == "passed", explain(report)
