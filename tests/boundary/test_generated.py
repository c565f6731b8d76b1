"""Random programs observe through `solution` what they observed on the real module. See programs.py."""

import pytest

from tests.boundary.programs import REFERENCE, generate_all
from tests.boundary.suites import assert_agrees, each_case, explain, load_mistakes, result_of

SUITES = generate_all()
CHANGED = load_mistakes("generated", REFERENCE)


def test_a_seed_always_gives_the_same_program():
    assert generate_all() == SUITES


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_the_programs_pass_on_the_real_module(oracle, suite):
    assert {name: failure for name, failure in oracle(suite).items() if failure} == {}


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_a_changed_solution_is_caught_on_the_real_module(oracle, suite):
    assert any(oracle(suite, CHANGED[suite.name]).values())


@pytest.mark.parametrize(("suite", "name"), each_case(*SUITES))
def test_a_program_passes_through_the_boundary(grade, suite, name):
    report, result = result_of(grade, suite, name)
    assert result.status == "passed", explain(report, name)


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_a_changed_solution_fails_the_same_programs_through_the_boundary(grade, oracle, suite):
    code = CHANGED[suite.name]
    assert_agrees(grade(suite, code), oracle(suite, code))
