"""What a test cannot do is refused as the author's fault, at its line. It is never the student's failure."""

import re

import pytest

from tests.boundary.suites import OFFSET, each_case, explain, load

REFUSED = load("refusals/always")
OPTIONAL = load("refusals/or_works")


def assert_refused(report, suite, name):
    assert (report.verdict, report.score) == ("grader_error", None), explain(report, name)
    function = suite.functions()[name]
    lines = {int(line) - OFFSET for line in re.findall(r"test_hidden\.py:(\d+)", report.message)}
    assert any(function.lineno <= line <= function.end_lineno for line in lines), explain(report, name)
    return lines


@pytest.mark.parametrize("suite", [REFUSED, OPTIONAL], ids=str)
def test_the_cases_pass_on_the_real_module(oracle, suite):
    assert {name: failure for name, failure in oracle(suite).items() if failure} == {}


@pytest.mark.parametrize("name", REFUSED.names())
def test_it_is_refused_at_its_line_with_a_remedy(grade, name):
    report = grade(REFUSED.only(name))
    lines = assert_refused(report, REFUSED, name)
    source = REFUSED.cases.split("\n")
    assert any(source[line - 1].endswith("# refused") for line in lines), explain(report, name)
    # The wording is free, but a place and a few words cannot hold both a reason and a remedy.
    assert len(report.message.split()) >= 12, explain(report, name)
    assert "Traceback" not in report.message


@pytest.mark.parametrize(("suite", "name"), each_case(OPTIONAL))
def test_it_works_or_is_refused(grade, suite, name):
    report = grade(suite.only(name))
    if report.verdict != "passed":
        assert_refused(report, suite, name)
