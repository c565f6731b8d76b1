"""The built-in labs' worlds and hand-derived gradients, against what they must equal."""

import numpy as np
import pytest

from grader.labs import Trial
from tests.support.labs import lab_code


def numerical_gradient(loss, values, step=1e-4):
    """A smaller step would drown in float32's rounding, and a larger one cross a ReLU's corner."""
    gradient = np.zeros(values.shape)
    for index in np.ndindex(values.shape):
        kept = values[index]
        values[index] = kept + step
        above = loss()
        values[index] = kept - step
        gradient[index] = (above - loss()) / (2 * step)
        values[index] = kept
    return gradient


def relative_error(got, expected):
    return np.linalg.norm(got - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("platform", ["linux", "emscripten"])
def test_a_networks_gradients(course, monkeypatch, platform):
    rng = np.random.default_rng(0)
    with lab_code(course, "pusher") as (module, _):
        network = module("networks").Network([3, 6, 5, 2], rng)
    inputs, by_outputs = rng.normal(size=(4, 3)), rng.normal(size=(4, 2))

    def loss():
        return np.sum(network(inputs) * by_outputs)

    expected = numerical_gradient(loss, network.weights), numerical_gradient(loss, inputs)
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        network(inputs)
        got = network.weight_gradient(by_outputs), network.input_gradient(by_outputs)
    assert max(map(relative_error, got, expected)) < 0.01


def test_the_actor_follows_the_gradient_of_the_courses_policy_loss(course, monkeypatch):
    rng = np.random.default_rng(0)
    seen = rng.normal(size=(8, 3))
    with lab_code(course, "pendulum-sac") as (module, solution):
        monkeypatch.setattr(module("sac"), "HIDDEN", [6])
        agent = module("sac").SAC(Trial("uniform", 0, {}, solution), 3, rng)
        policy_loss = solution("sac-temperature").policy_loss
    state = rng.bit_generator.state

    def sample():
        rng.bit_generator.state = state
        return agent.sample(seen)

    def loss():
        chosen = sample()
        q1, q2 = (critic(np.column_stack([seen, chosen.actions]))[:, 0] for critic in agent.critics)
        return policy_loss(q1, q2, chosen.log_pi, agent.alpha)

    expected = numerical_gradient(loss, agent.actor.weights)
    assert relative_error(agent.actor_gradient(seen, sample()), expected) < 0.01


@pytest.mark.parametrize("kind", ["gaussian", "uniform", "sparse"])
def test_reward_noises_share_a_mean_and_a_spread(course, kind):
    with lab_code(course, "pendulum-sac") as (module, _):
        noise = module("lab").noise(kind, 200_000, np.random.default_rng(0))
    assert (noise.mean(), noise.std()) == pytest.approx((0, 1), abs=0.03)


def test_the_cliffwalks_memory_and_true_values(course):
    with lab_code(course, "cliffwalk") as (module, _):
        memory, truth = module("lab").every_transition(6), module("lab").true_values(6, 0.9)
    assert len(memory) == 2**7 - 2
    assert sum(reward for _, _, reward, _ in memory) == 1
    for state, action, reward, following in memory:
        future = 0 if following is None else truth[following].max()
        assert truth[state, action] == pytest.approx(reward + 0.9 * future)


@pytest.mark.parametrize("linear", [False, True])
def test_the_cliffwalks_running_error_is_the_mean_squared_error(course, linear):
    rng = np.random.default_rng(0)
    truth = rng.random((4, 2))
    with lab_code(course, "cliffwalk") as (module, _):
        q = module("lab").Values(truth, linear, rng)
    for _ in range(100):
        q.nudge(rng.integers(4), rng.integers(2), rng.normal())
    errors = [q(*pair) - truth[pair] for pair in np.ndindex(truth.shape)]
    assert q.mean_squared_error() == pytest.approx(np.mean(np.square(errors)))


def test_the_box_moves_only_when_pushed_and_actions_are_clipped(course):
    with lab_code(course, "pusher") as (module, _):
        move = module("arena").move
    states = np.array([[1.5, 2, 2, 2, 4, 4], [1.5, 2, 2, 2, 4, 4]])
    after = move(states, np.array([[9, 0], [0, -0.5]]))
    assert after == pytest.approx(np.array([[2, 2, 2.4, 2, 4, 4], [1.5, 1.75, 2, 2, 4, 4]]))


def test_random_pushing_succeeds_in_under_one_episode_in_a_hundred(course):
    rng = np.random.default_rng(0)
    with lab_code(course, "pusher") as (module, solution):
        outcome = solution("pusher-outcome")
        trial = Trial("ddpg", 0, {"inputs": "positions"}, lambda slug: outcome)
        episodes = module("lab").play(trial, lambda seen: rng.uniform(-1, 1, (len(seen), 2)), 2000, rng)
    assert sum(episode.succeeded for episode in episodes) < 20
    assert sum(episode.box_travel > 0 for episode in episodes) > 100
