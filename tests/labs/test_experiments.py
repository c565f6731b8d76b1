"""Short runs of the built-in labs, on the references and on seeds counted from 0.

Training is chaotic, so another processor's rounding gives other curves. The bounds leave room for that.
"""

import pytest

from tests.support.labs import finals, run_lab

pytestmark = pytest.mark.slow


def test_prioritized_replay_needs_a_fifth_of_uniforms_updates(course):
    results = run_lab(course, "cliffwalk", seeds=3)
    updates = finals(results)
    assert results.curve("uniform")["x"] == list(range(2, 11))
    assert 15_000 < updates["uniform"] < 40_000
    for method in ("greedy", "proportional", "rank"):
        # Each of the 2,046 transitions starts at the top priority, so gets about one replay.
        assert 2_000 < updates[method] <= updates["uniform"] / 5


def test_importance_weights_or_no_exponent_take_the_gain_away(course):
    def updates(**options):
        return finals(run_lab(course, "cliffwalk", ["proportional"], n=7, seeds=3, **options))["proportional"]

    assert min(updates(beta=0.5), updates(alpha=0)) > 3 * updates()


def test_a_cliffwalk_that_does_not_converge_stops_at_its_limit(course):
    results = run_lab(course, "cliffwalk", ["proportional"], n=4, seeds=1, beta=1)
    assert finals(results) == {"proportional": 50 * 30 + 1000}


def test_hindsight_solves_15_bits_and_plain_dqn_does_not(course):
    results = run_lab(course, "bit-flip", seeds=1)
    assert results.curve("her")["y"][0] < 0.1
    assert finals(results)["her"] >= 0.9
    assert max(results.curve("dqn")["y"]) < 0.1


def test_plain_dqn_is_sound_since_it_solves_4_bits(course):
    assert finals(run_lab(course, "bit-flip", ["dqn"], n=4, cycles=15, seeds=1))["dqn"] >= 0.9


@pytest.mark.parametrize("method", ["uniform", "per", "ere", "lap", "pal"])
def test_sac_swings_the_pendulum_up(course, method):
    returns = run_lab(course, "pendulum-sac", [method], seeds=1).curve(method)["y"]
    assert returns[0] < -1000
    assert max(returns[-5:]) > -250


def test_each_replay_and_each_option_changes_what_sac_learns(course):
    short = {"seeds": 1, "episodes": 4, "updates_per_step": 0.05}
    returns = list(finals(run_lab(course, "pendulum-sac", **short)).values())
    changes = [{"noise": kind} for kind in ("gaussian", "uniform", "sparse")]
    for change in [*changes, {"batch_size": 8}, {"capacity": 300}, {"updates_per_step": 0.1}]:
        returns += finals(run_lab(course, "pendulum-sac", ["uniform"], **short | change)).values()
    assert len(set(returns)) == 11


def test_the_pusher_learns_with_hindsight(course):
    results = run_lab(course, "pusher", ["her"], seeds=1, cycles=100, inputs="offsets", actor_rate=1e-3)
    success = results.curve("her")["y"]
    assert success[0] < 0.1
    assert max(success[-4:]) >= 0.8


def test_hindsight_beats_plain_ddpg_on_the_pusher(course):
    results = run_lab(course, "pusher")
    assert max(results.curve("her")["y"][-5:]) >= 0.6
    assert sum(results.curve("her")["y"]) > sum(results.curve("ddpg")["y"])


def test_relabelling_moves_the_drawn_goal_onto_the_box_and_nothing_else(course):
    before, after = run_lab(course, "pusher", ["her"], seeds=1, cycles=1).drawings.values()
    assert before.shapes[:-1] == after.shapes[:-1]
    box, goal = after.shapes[-2:]
    assert (goal.x, goal.y) == (box.x, box.y) != (before.shapes[-1].x, before.shapes[-1].y)
    assert "Rewarded steps: 0 of" in before.caption
    assert "Rewarded steps: 0 of" not in after.caption
