"""A failure's script, run as the scratch pane runs it."""

import json
from textwrap import dedent

import pytest

from grader.judge.report import Report
from grader.judge.repro.search import MAX_PER_REPORT
from tests.judge.script_cases import NOT_OFFERED, REPRODUCED
from tests.support.scratch import run_scratch


@pytest.mark.parametrize("case", REPRODUCED.values(), ids=REPRODUCED)
def test_a_script_reproduces_its_failure(grade, case):
    *earlier, test = grade(case.tests, case.code).tests
    assert all(before.status == "passed" for before in earlier) and test.status != "passed"
    assert test.detail.script, test.message
    output = run_scratch(dedent(case.code), test.detail.script)
    assert ("\n" + output).endswith(f"\n{case.ends}\n"), test.detail.script
    assert run_scratch(dedent(case.code), test.detail.script) == output


@pytest.mark.parametrize(("tests", "code"), NOT_OFFERED.values(), ids=NOT_OFFERED)
def test_a_failure_that_cannot_be_reproduced_has_no_script(grade, tests, code):
    report = grade(tests, code, limits="cpu_seconds = 1")
    assert report.verdict == "failed"
    assert report.tests[0].detail.script is None


def script_of(grade, name):
    return grade(REPRODUCED[name].tests, REPRODUCED[name].code).tests[-1].detail.script


def test_a_script_leaves_out_calls_that_play_no_part(grade):
    hidden = """
        def test_it(solution):
            for word in ("a", "b", "c"):
                assert solution.shout(word) == word.upper() + "!"
    """
    assert (
        grade(hidden, "LOUD = {'a': 'A!', 'b': 'B!'}\ndef shout(w): return LOUD.get(w, '')")
        .tests[0]
        .detail.script
        == "shout('c')"
    )
    assert script_of(grade, "the test changes its list afterwards") == "largest([3, 1, 2])"


def test_a_long_argument_is_named_after_its_parameter(grade):
    first, *rest, last = script_of(grade, "long list").splitlines()
    assert first.startswith("values = [0, 1, 4, 9,") and last == "total(values)"
    assert max(map(len, rest)) <= 80


def test_a_changed_argument_is_shown_before_and_after(grade):
    script = script_of(grade, "a changed argument")
    assert run_scratch(dedent(REPRODUCED["a changed argument"].code), script) == "[3, 1, 2]\n[1, 2, 3]\n"


def test_a_script_gives_the_expected_result_once_the_code_is_right(grade):
    """The wrong result would come without the first call too, but the right one would not."""
    hidden = """
        def test_it(solution):
            solution.enrol("Ada")
            expect(solution.is_enrolled("Ada"), True)
    """
    right = (
        "names = []\nenrol = lambda name: names.append(name) or 1\nis_enrolled = lambda name: name in names"
    )
    script = grade(hidden, right.replace("name in names", "False")).tests[0].detail.script
    assert run_scratch(right, script) == "True\n"


def test_an_exception_points_at_the_line_that_the_test_met(grade):
    case = REPRODUCED["an exception in the middle of a play"]
    detail = grade(case.tests, case.code).tests[0].detail
    assert detail.script.count("pop()") == 3
    assert f'File "solution.py", line {detail.frames[-1].line}, in pop' in run_scratch(
        dedent(case.code), detail.script
    )


def test_trying_scripts_leaves_no_trace_in_the_report(grade):
    hidden = "def test_it(solution): expect(solution.f(), 5)"
    secret = """
        def test_unseen(solution): expect(solution.f(), 1)
        def test_again(solution): assert solution.f() == 9
    """
    code = """
        calls = []
        print("loaded")
        def f():
            print("called")
            calls.append(1)
            return len(calls)
    """
    report = grade(hidden, code, secret=secret)
    assert report.output == "loaded\ncalled\n"
    assert [test.status for test in report.tests] == ["failed", "passed", "failed"]
    assert [test.detail and test.detail.script for test in report.tests] == ["f()", None, None]


def test_the_scripts_of_a_report_share_a_limit(grade):
    test = "def test_{0}(solution): expect(solution.total(np.random.default_rng({0}).random(1200)), 0)\n"
    hidden = "".join(map(test.format, range(5))) + "def test_short(solution): expect(solution.total([1]), 0)"
    scripts = [test.detail.script for test in grade(hidden, "total = sum").tests]
    assert [bool(script) for script in scripts] == [True, True, False, False, False, True]
    assert sum(map(len, filter(None, scripts))) <= MAX_PER_REPORT


def test_a_report_from_before_scripts_still_loads(grade):
    stored = json.loads(
        json.dumps(grade("def test_it(solution): expect(solution.f(), 1)", "def f(): return 0").to_dict())
    )
    assert stored["tests"][0]["detail"].pop("script") == "f()"
    detail = Report.from_dict(stored).tests[0].detail
    assert (detail.call, detail.script) == ("f()", None)
