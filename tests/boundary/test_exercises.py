"""Ordinary exercises give each test the outcome that it has on the real module, for right and wrong code.

The exercises, in exercises/, are model-written, like those of a public exercise set or a first-year course.
"""

import pytest

from tests.boundary.suites import assert_agrees, load_all, load_mistakes

SUITES = load_all("exercises")
MISTAKES = [
    pytest.param(suite, code, id=f"{suite}-{name}")
    for suite in SUITES
    for name, code in load_mistakes(f"exercises/{suite}", suite.reference).items()
]


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_right_code_passes_on_the_real_module(oracle, suite):
    assert {name: failure for name, failure in oracle(suite).items() if failure} == {}


@pytest.mark.parametrize(("suite", "code"), MISTAKES)
def test_wrong_code_fails_some_tests_but_not_all_on_the_real_module(oracle, suite, code):
    assert {failure is None for failure in oracle(suite, code).values()} == {True, False}


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_right_code_passes_through_the_boundary(grade, oracle, suite):
    assert_agrees(grade(suite), oracle(suite))


@pytest.mark.parametrize(("suite", "code"), MISTAKES)
def test_wrong_code_fails_the_same_tests_through_the_boundary(grade, oracle, suite, code):
    assert_agrees(grade(suite, code), oracle(suite, code))
