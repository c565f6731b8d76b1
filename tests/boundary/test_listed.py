"""Listed operations do through `solution` what they do on the real module. The cases are in listed/."""

import pytest

from tests.boundary.suites import each_case, explain, load_all, result_of, results

SUITES = load_all("listed")


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_the_cases_pass_on_the_real_module(oracle, suite):
    assert {name: failure for name, failure in oracle(suite).items() if failure} == {}


@pytest.mark.parametrize(("suite", "name"), each_case(*SUITES))
def test_a_case_passes_through_the_boundary(grade, suite, name):
    report, result = result_of(grade, suite, name)
    assert result.status == "passed", explain(report, name)


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_the_cases_pass_together_and_the_report_lists_them_in_order(grade, suite):
    report = grade(suite)
    assert report.verdict == "passed", explain(report)
    assert list(results(report)) == suite.names()
