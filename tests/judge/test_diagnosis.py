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


FEES = """
def fee(amount):
    if amount < 0:
        return 0.25
    if amount > 100:
        return amount * 0.015
    return 1.5 + amount * 0.02
if __name__ == "__main__":
    print(*(f"fee {fee(int(word)):.3f}" for word in input().split()), sep="\\n")
"""
FEE_EDITS = {
    "refund": ("return 0.25", "return amount * 0.5"),
    "large": ("0.015", "0.02"),
    "other_large": ("0.015", "0.01"),
    "threshold": ("> 100", ">= 100"),
}
AMOUNTS = [[-3], [-8], [7], [150], [400, 100]]


def fees(*edits):
    source = FEES
    for name in edits:
        source = source.replace(*FEE_EDITS[name])
    return source


def fee_tests(form):
    scope = {"__name__": "fees"}
    exec(FEES, scope)
    for number, amounts in enumerate(AMOUNTS):
        right = [scope["fee"](amount) for amount in amounts]
        got = f"[solution.fee(amount) for amount in {amounts}]"
        stdin, output = " ".join(map(str, amounts)), "".join(f"fee {fee:.3f}\n" for fee in right)
        check = {
            "function": f"expect({got}, {right})",
            "program": f"assert run_program(solution, stdin={stdin!r}) == {output!r}",
            "shared expect": f"import solution; expect({got}, {right})",
            "shared assert": f"import solution; assert {got} == {right}, 'A fee is wrong.'",
        }[form]
        yield f"def test_{number}({'' if 'shared' in form else 'solution'}):\n    {check}\n"


@pytest.fixture(scope="module", params=["function", "program", "shared expect", "shared assert"])
def fee_problem(request, tmp_path_factory):
    return write_problem(
        tmp_path_factory.mktemp("course"),
        "".join(fee_tests(request.param)),
        FEES,
        mistakes={name: f'"{name}"{fees(name)}' for name in ("refund", "large")},
        rules="[tests]\nisolated = false" if "shared" in request.param else "",
    )


@pytest.mark.parametrize(
    ("edits", "mistakes"),
    [
        (["large"], {"large"}),
        (["refund", "large"], {"refund", "large"}),
        (["other_large"], {None}),
        (["refund", "other_large"], {"refund", None}),
    ],
)
def test_every_form_of_problem_names_one_of_two_mistakes(pool, fee_problem, edits, mistakes):
    report = pool.grade(fee_problem, fees(*edits))
    assert report.verdict == "failed"
    assert report.mistake in mistakes


@pytest.mark.parametrize("fee_problem", ["function", "program"], indirect=True)
def test_a_mistake_is_named_beside_one_more_wrong_value_in_a_result(pool, fee_problem):
    assert pool.grade(fee_problem, fees("large", "threshold")).mistake == "large"


def test_nearly_right_values_match_only_if_they_are_off_by_as_much(pool, tmp_path):
    mistakes = {"epsilon": code("w / (w.sum() + 2e-5)", advice="Add nothing.")}
    problem = write_problem(tmp_path, HIDDEN, code(), mistakes=mistakes)
    assert pool.grade(problem, code("w * (1 / (2e-5 + w.sum()))")).mistake == "epsilon"
    assert pool.grade(problem, code("w / (w.sum() - 1.5e-5)")).mistake is None


def test_integers_too_large_for_a_float_are_just_wrong(pool, tmp_path):
    hidden = "def test_power(solution):\n    expect_integer(solution.power(400), 10**400)"
    problem = write_problem(tmp_path, hidden, "power = lambda n: 10**n")
    report = pool.grade(problem, "power = lambda n: 10 * n")
    assert (report.verdict, report.tests[0].status, report.hint) == ("failed", "failed", None)
