"""Breaking a rule of a statement costs a fair share of the points, and the secret tests notice it."""

from pathlib import Path

import pytest

from grader.course import load_course

FAIR_SHARE = 1 / 6
STRESSED = {
    "double-dqn-td-error": ["target_network_chooses", "no_mask", "errors_clipped"],
    "ere-cutoff": ["no_cap", "no_lower_limit", "float_result"],
    "ere-sampling": ["sorted_batch", "without_replacement", "global_randomness", "only_rising"],
    "greedy-queue": ["stale_entries", "unset_indices_count", "recursion_over_stale_entries", "sorted_list"],
    "her-apply-hindsight": ["relabelled_in_place", "reward_from_state_before", "success_latched"],
    "her-goal-strategies": ["without_replacement", "global_randomness", "unknown_strategy_accepted"],
    "is-weights": ["in_place", "epsilon_added"],
    "lap": ["constant_left_out", "kappa_outside_power"],
    "loss-priority-duality": ["lambda_as_sum", "probs_ignored"],
    "n-step-rollout": ["final_state_not_copied", "truncation_wins", "policy_asked_twice"],
    "pal": ["lambda_differentiated", "both_factors_missing"],
    "per-equivalent-loss": ["eta_differentiated", "epsilon_added"],
    "per-huber-equivalent": ["eta_for_each_branch", "half_subtracted"],
    "per-learning-step": ["estimate_read_too_late", "q_rebound", "repeats_lost"],
    "per-probabilities": ["zero_excluded_at_alpha_zero", "in_place"],
    "prioritized-buffer": [
        *("batch_maximum", "current_maximum_or_one", "overwritten_errors_forgotten"),
        *("global_generator", "length_not_capped"),
    ],
    "pusher-outcome": ["success_before_time_limit", "time_limit_first", "edges_outside"],
    "rank-based-per": ["ties_reversed", "ends_forced_apart", "last_end_overshoots"],
    "replay-buffer": ["slot_order", "fields_drawn_separately", "loops_share_a_position"],
    "sac-targets": ["entropy_outside_mask", "updated_in_place"],
    "sac-temperature": ["log_alpha_as_factor", "minimum_of_means"],
    "stratified-sampling": ["tie_goes_left", "one_uniform_for_all"],
    "sum-tree": ["differences_added", "tie_goes_left", "single_precision", "cumulative_sum_per_call"],
    "td-priorities": ["no_cap", "divided_by_weight_sum"],
}
"""A mistake that breaks each rule which the statement dwells on. The other mistakes are slow tests."""
TOO_SLOW = {"argmax_per_call", "rescan_after_update", "sorted_list", "cumulative_sum_per_call"}
"""Their answers are right. A test of speed cannot be met by remembering answers, so it need not be secret."""
SLIGHT = {"epsilon_in_divisor"}
"""A needless guard against dividing by 0, which shows only on extreme inputs. It fails, but costs little."""


def every_mistake():
    for slug, problem in load_course().problems.items():
        names = [mistake.name for mistake in problem.mistakes if mistake.name not in SLIGHT]
        for name in dict.fromkeys([*STRESSED[slug], *names]):
            yield pytest.param(slug, name, marks=() if name in STRESSED[slug] else pytest.mark.slow)


@pytest.mark.parametrize(("slug", "name"), list(every_mistake()))
def test_a_broken_rule_costs_a_fair_share(pool, course, slug, name):
    problem = course.problem(slug)
    (source,) = (mistake.source for mistake in problem.mistakes if mistake.name == name)
    report = pool.grade(problem, source, diagnose=False, shrink=False)
    assert report.score <= (1 - FAIR_SHARE) * report.max_score
    assert name in TOO_SLOW or any(test.secret and not test.points for test in report.tests)


def test_two_broken_rules_cost_more(pool, course):
    source = (
        Path(__file__).parent / "submissions/prioritized-buffer__current_max_and_batch_max.py"
    ).read_text()
    report = pool.grade(course.problem("prioritized-buffer"), source, diagnose=False, shrink=False)
    assert (report.score, report.max_score) == (19, 40)
