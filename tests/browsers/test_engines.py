"""What differs between engines: stack overflows, memory, exits, clocks and the ending of a worker."""

import time
from dataclasses import replace

import pytest

from grader.course.problem import Limits
from tests.faults.cases import CASES, RIGHT, write_sample
from tests.support.runtime_page import file_host, write_runtime_page
from tests.support.server import eventually

pytestmark = pytest.mark.slow

FAULTS = (
    "recursion",
    "cached recursion",
    "huge array",
    "appending arrays for ever",
    "os._exit",
    "the real os._exit",
)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    write_runtime_page(folder)
    with file_host(folder) as (address, _):
        yield address


@pytest.fixture(scope="module")
def grade(browser, url):
    browser.goto(url)
    return lambda *request: browser.evaluate(
        "(payload, code) => python.grade(payload, code, () => {})", *request
    )


@pytest.fixture(scope="module")
def payload(pool, tmp_path_factory):
    """With time to spare, as the tests share a busy machine."""
    sample = write_sample(tmp_path_factory.mktemp("course"))
    return pool.browser_payload(replace(sample, limits=Limits(cpu_seconds=30)))


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_the_same_result_as_elsewhere(grade, payload, name):
    (case,) = (case for case in CASES if case.name == name)
    case.verify(grade(payload, case.code))
    assert grade(payload, RIGHT)["verdict"] == "passed"


@pytest.mark.parametrize("slug", ["sum-tree", "greedy-queue"])
def test_a_timed_problem_passes_on_a_coarse_clock(grade, pool, course, slug):
    problem = course.problem(slug)
    report = grade(pool.browser_payload(problem), problem.reference)
    assert report["verdict"] == "passed", report


def is_idle(browser):
    before = browser.processor_seconds()
    time.sleep(0.5)
    return 0 <= browser.processor_seconds() - before < 0.02


def test_stop_frees_the_processor_from_a_loop_with_no_time_limit(browser, grade, payload):
    browser.evaluate("""() => new Promise((printed) => {
        python.scratch("print('go')\\\\nwhile True: pass", "", printed).catch(() => {});
    })""")
    eventually(lambda: not is_idle(browser))
    browser.evaluate("() => python.stop()")
    eventually(lambda: is_idle(browser))
    assert grade(payload, RIGHT)["verdict"] == "passed"


def test_warnings_come_from_pyflakes(browser, url):
    browser.goto(url)
    call = "code => python.call('grader.runtimes.browser.worker.lint', 'lint', code, () => {})"
    assert [(found["from"], found["to"]) for found in browser.evaluate(call, "a = '🙂' + bb")] == [(11, 13)]
