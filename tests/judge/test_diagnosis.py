import pytest

from tests.support.problems import write_problem

HIDDEN = """
    def test_small(solution):
        expect(solution.shares(np.array([1.0, 3.0])), [0.25, 0.75])
    def test_large(solution):
        expect(solution.shares(np.array([2.0, 3.0, 5.0])), [0.2, 0.3, 0.5])
    def test_one(solution):
        expect(solution.shares(np.array([4.0])), [1])
    def test_draws(solution):
        draws = solution.draw(np.array([0.7, 0.2, 0.1]), 3000, np.random.default_rng(0))
        expect_distribution(draws, [0.7, 0.2, 0.1])
"""
SHARES, DRAW = "w / w.sum()", "rng.choice(len(p), n, p=p)"


def code(shares=SHARES, draw=DRAW, advice=""):
    return f'"{advice}"\nimport numpy as np\nshares = lambda w: {shares}\ndraw = lambda p, n, rng: {draw}\n'


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    mistakes = {
        "by_max": code("w / w.max()", advice="Divide by the sum."),
        "in_place": code("np.divide(w, w.sum(), out=w)", advice="Copy first."),
        "raises": code("w / w.total()", advice="No such method."),
        "twin_a": code("w * 0", advice="One thing."),
        "twin_b": code("w - w", advice="Another thing."),
        "both": code("w / len(w)", "np.zeros(n, int)", advice="Both at once."),
        "uniform": code(draw="rng.integers(len(p), size=n)", advice="Use p."),
    }
    return write_problem(tmp_path_factory.mktemp("course"), HIDDEN, code(), mistakes=mistakes)


@pytest.mark.parametrize(
    ("submission", "hint"),
    [
        (code("[x / sorted(w)[-1] for x in w.tolist()]"), "Divide by the sum."),
        (code("np.exp(np.log(w) - np.log(w).max())", "not_written_yet"), "Divide by the sum."),
        (code("w.__imul__(2) / w.sum()"), "Copy first."),
        (code(draw="(rng.random(n) * len(p)).astype(int)"), "Use p."),
        (code("not_written_yet", "rng.permutation(n) % 3"), "Use p."),
        (code("w / w.size"), "Both at once."),
    ],
)
def test_a_mistake_is_named_however_it_is_written(pool, problem, submission, hint):
    assert pool.grade(problem, submission).hint == hint


@pytest.mark.parametrize(
    "submission",
    [
        code(),
        code("w / w.min()"),
        code("w / w.max() if len(w) < 3 else w / w.mean()"),
        code("w / w.max() if len(w) > 1 else w"),
        code("w / w.summ()"),
        code("w * 0"),
        code(draw="rng.choice(3, n, p=p[::-1])"),
    ],
)
def test_other_code_gets_no_hint(pool, problem, submission):
    report = pool.grade(problem, submission)
    assert (report.hint, report.mistake) == (None, None)


def test_a_relation_stands_in_for_a_known_mistake(pool, problem):
    report = pool.grade(problem, code("100 * w / w.sum()"))
    assert "times 100" in report.hint
    assert "times 100" in report.tests[0].message
    assert report.mistake is None
    assert "reversed" in pool.grade(problem, code("w[::-1] / w.sum()")).tests[1].detail.note
