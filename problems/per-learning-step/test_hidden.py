import numpy as np
from replay_types import Transition

from grader.testing import expect, expect_integer


class Buffer:
    """Gives the same draws every time, and records its calls. Each draw is a Transition of numbers.

    A solution can use only the members with no underscore.
    """

    def __init__(self, draws, weights, slots=None):
        self._draws, self._weights = draws, weights
        self._slots = slots or [10 + j for j in range(len(draws))]
        self._samples, self._updates = [], []

    def __repr__(self):
        draws = ", ".join(map(str, self._draws))
        return f"Buffer(slots={self._slots}, weights={self._weights}, draws=[{draws}])"

    def sample(self, batch_size, beta, rng):
        assert isinstance(rng, np.random.Generator), (
            "buffer.sample was not given your rng, as its third argument."
        )
        self._samples.append((batch_size, beta, rng.random()))
        batch = Transition(*map(np.array, zip(*self._draws, strict=True)))
        return np.array(self._slots), batch, np.array(self._weights)

    def update(self, slots, td_errors):
        self._updates.append((np.array(slots), np.array(td_errors)))


def step(solution, q, q_target, buffer, rate, beta=0.4):
    """The two tables after one step."""
    q, q_target = np.array(q, dtype=float), np.array(q_target, dtype=float)
    solution.learning_step(q, q_target, buffer, len(buffer._draws), beta, rate, np.random.default_rng(0))
    return q, q_target


def expect_q(q, expected, terms=0):
    expect(q, np.array(expected), terms=terms, note="This is the caller's q after the step.")


def expect_unchanged(q_target, before):
    assert np.array_equal(q_target, before), "Your code changed q_target."


def expect_update(buffer, td_errors, terms=0):
    calls = len(buffer._updates)
    assert calls > 0, "Your code never called buffer.update."
    assert calls == 1, f"Your code called buffer.update {calls} times. Call it once, for the whole batch."
    slots, errors = buffer._updates[0]
    expect_integer(slots, buffer._slots, note="These are the slots that buffer.update was given.")
    expect(errors, td_errors, terms=terms, note="These are the errors that buffer.update was given.")


def expect_sample(buffer, beta):
    calls = len(buffer._samples)
    assert calls == 1, f"Your code called buffer.sample {calls} times. Call it once, for the whole batch."
    batch_size, its_beta, first_draw = buffer._samples[0]
    expect_integer(
        batch_size, len(buffer._draws), note="This is the batch_size that buffer.sample was given."
    )
    expect(its_beta, beta, note="This is the beta that buffer.sample was given.")
    is_untouched = first_draw == np.random.default_rng(0).random()
    assert is_untouched, "Give buffer.sample the rng that you were given, and draw nothing from it yourself."


def random_step(rng, S, A, batch_size, scale=1.0):
    """Two tables with no ties, and a buffer that may draw a slot several times."""
    q, q_target = scale * (rng.choice(20_000, size=(2, S, A), replace=False) - 10_000) / 10_000
    stored = []
    for _ in range(2 * batch_size):
        state, action, next_state = rng.integers([S, A, S]).tolist()
        discount = [0.0, 0.9, 0.81, 1.0][rng.integers(4)]
        stored.append(Transition(state, action, scale * round(rng.uniform(-1, 1), 3), next_state, discount))
    slots, weights = rng.integers(len(stored), size=batch_size), rng.uniform(0.1, 1, len(stored)).round(2)
    return q, q_target, Buffer([stored[slot] for slot in slots], weights[slots].tolist(), slots.tolist())


def expect_formula(solution, q, q_target, buffer, rate, beta=0.4):
    expected, td_errors = q.copy(), []
    for draw, weight in zip(buffer._draws, buffer._weights, strict=True):
        future = draw.discount * q_target[draw.next_state, q[draw.next_state].argmax()]
        td_errors.append(draw.reward + future - q[draw.state, draw.action])
        expected[draw.state, draw.action] += rate * weight * td_errors[-1]
    terms = max(np.abs([q, q_target]).max(), *(abs(draw.reward) for draw in buffer._draws))
    new_q, new_target = step(solution, q, q_target, buffer, rate, beta)
    expect_q(new_q, expected, terms)
    expect_update(buffer, td_errors, terms)
    expect_unchanged(new_target, q_target)


def test_one_draw(solution):
    """A draw moves its own entry of the caller's q, by rate · δ at weight 1."""
    buffer = Buffer([Transition(0, 1, 5.0, 1, 0.0)], [1.0])
    q, _ = step(solution, [[1, 2], [4, 3]], [[1, 2], [4, 3]], buffer, rate=0.1)
    expect_q(q, [[1, 2 + 0.1 * (5 - 2)], [4, 3]])


def test_two_tables(solution):
    """q chooses the next action, and q_target values it."""
    buffer = Buffer([Transition(0, 0, 1.0, 1, 0.5)], [1.0])
    q, _ = step(solution, [[1, 0], [1, 2]], [[7, 9], [10, 4]], buffer, rate=0.5)
    expect_q(q, [[1 + 0.5 * (1 + 0.5 * 4 - 1), 0], [1, 2]])


def test_discounts(solution):
    """Each draw has its own discount, and values may all be negative."""
    draws = [Transition(0, 0, 1.0, 2, 0.25), Transition(0, 1, 1.0, 2, 0.0), Transition(1, 0, 1.0, 2, 1.0)]
    q = [[-1, -2], [-3, -4], [-6, -5]]
    q, _ = step(solution, q, [[0, 0], [0, 0], [-2, -8]], Buffer(draws, [1.0, 1.0, 1.0]), rate=1.0)
    expect_q(q, [[1 + 0.25 * -8, 1], [1 - 8, -4], [-6, -5]])


def test_weights(solution):
    """Each change is scaled by its draw's weight, just as the buffer gave it."""
    buffer = Buffer([Transition(0, 0, 4.0, 0, 0.0), Transition(0, 1, -7.0, 0, 0.0)], [0.5, 0.125])
    q, _ = step(solution, [[0, 1]], [[0, 1]], buffer, rate=0.1)
    expect_q(q, [[0.1 * 0.5 * 4, 1 + 0.1 * 0.125 * -8]])


def test_repeats(solution):
    """Draws of the same state and action add up, whether or not they come from one slot."""
    draw = Transition(0, 0, 1.0, 0, 0.0)
    for weights, slots, expected in [([1.0, 0.5], [3, 8], 0.15), ([1.0, 1.0, 1.0], [3, 3, 3], 0.3)]:
        q, _ = step(solution, [[0, 1]], [[0, 1]], Buffer([draw] * len(slots), weights, slots), rate=0.1)
        expect_q(q, [[expected, 1]])


def test_old_table(solution):
    """Every next action is chosen by q as it was before the step."""
    buffer = Buffer([Transition(0, 0, 9.0, 1, 0.0), Transition(1, 0, 0.0, 0, 1.0)], [1.0, 1.0])
    q, _ = step(solution, [[0, 1], [2, 3]], [[10, 4], [6, 8]], buffer, rate=1.0)
    expect_q(q, [[9, 1], [4, 3]])


def test_update(solution):
    """buffer.update is called once, with the slots and their unweighted errors."""
    draws = [Transition(0, 0, 4.0, 0, 0.0), Transition(0, 1, 7.0, 0, 0.0), Transition(0, 0, 4.0, 0, 0.0)]
    buffer = Buffer(draws, [0.5, 0.125, 0.5], slots=[7, 2, 7])
    step(solution, [[1, 2]], [[1, 2]], buffer, rate=0.1)
    expect_update(buffer, [4 - 1, 7 - 2, 4 - 1])


def test_negative_error(solution):
    """The error that the buffer is given keeps its sign."""
    buffer = Buffer([Transition(0, 1, -7.0, 0, 0.0)], [1.0])
    step(solution, [[1, 2]], [[1, 2]], buffer, rate=0.1)
    expect_update(buffer, [-7 - 2])


def test_sample(solution):
    """buffer.sample is called once, with batch_size, beta and rng."""
    for beta in (0.7, 0.0):
        buffer = Buffer([Transition(0, 0, 4.0, 0, 0.0), Transition(0, 1, 3.0, 0, 0.0)], [1.0, 1.0])
        step(solution, [[1, 2]], [[1, 2]], buffer, rate=0.1, beta=beta)
        expect_sample(buffer, beta)


def test_target_unchanged(solution):
    """q_target stays as it was."""
    buffer = Buffer([Transition(0, 0, 1.0, 1, 0.5)], [1.0])
    _, q_target = step(solution, [[1, 0], [1, 2]], [[7, 9], [10, 4]], buffer, rate=0.5)
    expect_unchanged(q_target, [[7, 9], [10, 4]])


def test_close_values(solution):
    """The best next action may win by very little, and large terms may leave a small error."""
    q = np.array([[1, 1 + 1e-9], [2e-8, 1e-8], [1e8 - 1, 1e8]])
    q_target = np.array([[3, 5], [3, 5], [0, 1e8 - 2]])
    draws = [Transition(0, 0, 0.0, 0, 1.0), Transition(1, 0, 0.0, 1, 1.0), Transition(2, 1, 0.5, 2, 1.0)]
    expect_formula(solution, q, q_target, Buffer(draws, [1.0, 1.0, 1.0]), rate=0.5)


def test_shapes(solution):
    """Tables and batches may have any size."""
    rng = np.random.default_rng(0)
    for S, A, batch_size in [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 3, 3), (2, 5, 4), (5, 2, 40), (300, 4, 20)]:
        expect_formula(solution, *random_step(rng, S, A, batch_size), rate=0.25)


def test_magnitudes(solution):
    """Values may be tiny or huge, and the rate anything from 0 to 1."""
    rng = np.random.default_rng(1)
    for scale, rate in [(1e-8, 1.0), (1e8, 0.01), (1.0, 0.0)]:
        expect_formula(solution, *random_step(rng, 3, 2, 4, scale), rate)
