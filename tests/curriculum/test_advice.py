"""Advice for code that is not just a known mistake. `make bench ARGS=diagnosis` tries many more."""

import random
from pathlib import Path

import pytest

from benchmarks.diagnosis import cases, outcome
from benchmarks.diagnosis.variants import merged
from grader.runtimes.browser.node_pool import PyodidePool

SUBMISSIONS = Path(__file__).parent / "submissions"
ADVICE = {
    "lap__no_constant_strict_threshold": {"constant_left_out"},
    "sum-tree__difference_added_to_leaf_too": {"differences_added"},
    "rank-based-per__default_sort_reversed": {"ties_reversed"},
    "sum-tree__differences_and_tie_left": {"differences_added", "tie_goes_left"},
    "prioritized-buffer__current_max_and_batch_max": {"current_maximum", "batch_maximum"},
    "her-apply-hindsight__in_place_and_extra_reward": {"relabelled_in_place", "reward_for_every_state"},
    "prioritized-buffer__last_slot_never_drawn": {"last_slot_never_drawn"},
}
SAMPLED = ("lap", "rank-based-per", "her-apply-hindsight", "pusher-outcome", "td-priorities")


def grade(pool, course, name):
    problem = course.problem(name.partition("__")[0])
    return pool.grade(problem, (SUBMISSIONS / f"{name}.py").read_text())


@pytest.mark.parametrize("name", ADVICE)
def test_a_mistake_is_named_beside_another_difference(pool, course, name):
    assert grade(pool, course, name).mistake in ADVICE[name]


def test_the_browser_gives_the_same_advice(pool, course):
    with PyodidePool(1, pool.browser_payload) as pyodide:
        for name, mistakes in ADVICE.items():
            assert grade(pyodide, course, name).mistake in mistakes, name


def test_a_slot_that_is_never_drawn_first_fails_the_test_of_the_draws(pool, course):
    report = grade(pool, course, "prioritized-buffer__last_slot_never_drawn")
    assert next(test.id for test in report.tests if test.status != "passed") == "test_distribution"


@pytest.mark.parametrize("slug", ["her-apply-hindsight", "pusher-outcome"])
def test_another_radius_is_not_taken_for_another_distance(pool, course, slug):
    problem = course.problem(slug)
    for radius in ("0.5", "0.6", "0.75", "0.8", "0.9", "1.0", "1.4"):
        report = pool.grade(problem, problem.reference.replace("0.7", radius), secret=False, shrink=False)
        assert (report.verdict, report.mistake) == ("failed", None), radius


def test_indices_that_are_sometimes_one_too_low_are_no_constant_offset(pool, course):
    report = grade(pool, course, "sum-tree__false_offset_hint")
    assert report.verdict == "failed"
    assert report.hint is None or report.mistake in ("tie_goes_left", "single_precision")
    assert not any("expected ones" in (test.message or "") for test in report.tests)


@pytest.mark.parametrize(
    ("cases_of", "least_right"),
    [
        pytest.param(cases.restructured, 25, id="restructured"),
        pytest.param(lambda problem, pool: cases.pairs(problem), 18, id="pairs"),
        pytest.param(lambda problem, pool: cases.held_out(problem), 0, id="held out"),
        pytest.param(lambda problem, pool: cases.written(problem, "tuning"), 26, id="written"),
    ],
)
def test_a_sample_of_the_benchmark_gets_no_wrong_advice(pool, course, cases_of, least_right):
    every = [case for slug in SAMPLED for case in cases_of(course.problem(slug), pool)]
    outcomes = [outcome(pool, case) for case in random.Random(0).sample(every, 30)]
    assert "wrong" not in outcomes
    assert outcomes.count("right") >= least_right


def test_the_benchmark_merges_only_changes_that_do_not_touch():
    base = "def f(x):\n    return 2 * abs(x) + 1"
    assert (
        merged(base, base.replace("2", "3"), base.replace("+", "-")) == "def f(x):\n    return 3 * abs(x) - 1"
    )
    assert merged(base, base.replace("2", "3"), base.replace("2", "4")) is None
