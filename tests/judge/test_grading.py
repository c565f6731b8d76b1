import json

import pytest

from grader.course import CourseError
from tests.support.problems import IMPORTS, write_problem

DOUBLE = "def double(x):\n    return 2 * x\n"
TEST_DOUBLE = "def test_double(solution):\n    expect(solution.double(2), 4)\n"
STACK = """
    class Stack:
        kind = "stack"
        def __init__(self): self.items = []
        def __len__(self): return len(self.items)
        def push(self, item): self.items.append(item)
        def pop(self): return self.items.pop(0)
"""


def statuses(report):
    return [test.status for test in report.tests]


def test_report_has_titles_points_and_partial_credit(grade):
    hidden = '''
        @pytest.mark.points(2.5)
        def test_b(solution):
            """Doubles
            two.

            Not part of the title."""
            expect(solution.double(2), 4)

        @pytest.mark.parametrize("x", [2, 3])
        def test_a_few_numbers(solution, x):
            expect(solution.double(x), 2 * x)

        class TestGroup:
            @pytest.fixture
            def four(self, solution):
                return solution.double(2)

            @given(st.just(4))
            def test_c(self, four, x):
                assert four == x
    '''
    report = grade(hidden, "def double(x):\n    return x * x\n").to_dict()
    assert [(test["id"], test["title"], test["points"], test["max_points"]) for test in report["tests"]] == [
        ("test_b", "Doubles two.", 2.5, 2.5),
        ("test_a_few_numbers", "A few numbers", 0, 1),
        ("TestGroup::test_c", "C", 1, 1),
    ]
    assert (report["schema"], report["runtime"], report["verdict"]) == (1, "native", "failed")
    assert (report["score"], report["max_score"]) == (3.5, 4.5)
    assert (
        report["tests"][1]["message"]
        == "The result is wrong.\nCall:\n    double(3)\nGot:\n    9\nExpected:\n    6"
    )


def test_a_failure_shows_the_call_that_gave_the_value(grade):
    hidden = """
        def test_order(solution):
            first, second = solution.double(np.array([1.0, 0.0])), solution.double(x=np.array([0.0]))
            expect(first, [3, 0])
    """
    detail = grade(hidden, DOUBLE).tests[0].detail
    assert detail.call == "double(np.array([1.0, 0.0]))"
    assert (detail.got.text, detail.got.marks, detail.expected.text) == ("[2.0, 0.0]", [[1, 4]], "[3, 0]")


def test_a_failure_on_an_object_shows_its_history(grade):
    hidden = """
        def test_stack(solution):
            other, stack = solution.Stack(), solution.Stack()
            other.push(9)
            assert (stack.kind, len(other)) == ("stack", 1)
            steps = [("push", 1), ("push", 2), ("__len__",), ("pop",), ("pop",)]
            for got, expected in zip(play(stack, steps), [None, None, 2, 2, 1]):
                expect(got, expected)
    """
    call = grade(hidden, STACK).tests[0].detail.call
    assert call == "stack = Stack()\nstack.push(1)\nstack.push(2)\nlen(stack)\nstack.pop()"


def test_a_failure_names_the_wrong_part_of_a_tuple(grade):
    hidden = "def test_pair(solution):\n    expect(solution.pair(), (1, True))\n"
    assert "part 2 of the 2" in grade(hidden, "pair = lambda: (1, False)").tests[0].message


def test_plain_pytest_checks_read_well(grade):
    hidden = """
        def test_bare(solution):
            assert solution.double(2) == 5
        def test_message(solution):
            assert solution.double(2) == 5, "Five, please."
        def test_raises(solution):
            with pytest.raises(TypeError):
                solution.double(None)
            with pytest.raises(ValueError):
                solution.double(1)
        def test_trips(solution):
            solution.double(2).shape
        def test_skips(solution):
            pytest.skip("no")
    """
    report = grade(hidden, DOUBLE)
    assert statuses(report) == ["failed", "failed", "failed", "error", "skipped"]
    assert [test.detail.summary for test in report.tests[:3]] == [
        "This does not hold: 4 == 5",
        "Five, please.",
        "Your code should have raised ValueError here, but it returned.",
    ]
    assert (report.verdict, report.score) == ("failed", 0)


def test_a_test_cannot_swallow_a_broken_rule(grade):
    hidden = """
        def test_tolerant(solution):
            with pytest.raises(Exception):
                solution.f([[1], {"a": np.zeros(1)}])
    """
    assert statuses(grade(hidden, "def f(x):\n    raise SystemExit\n")) == ["error"]
    assert statuses(grade(hidden, "def f(x):\n    x[1]['a'][0] = 1\n")) == ["failed"]


@pytest.mark.parametrize(
    "test",
    [
        "@given(st.lists(st.integers(0, 1000)))\ndef test_sum(solution, xs):\n",
        "@given(st.data())\ndef test_sum(solution, data):\n"
        "    xs = data.draw(st.lists(st.integers(0, 1000)))\n",
    ],
    ids=["recorded", "live"],
)
def test_a_failing_property_is_shrunk(grade, test):
    hidden = test + "    assume(len(xs) != 1)\n    expect(solution.total(xs), sum(xs))\n"
    assert (
        grade(hidden, "def total(xs):\n    return sum(xs[:2])\n").tests[0].detail.call == "total([0, 0, 1])"
    )
    assert grade(hidden, "total = sum").verdict == "passed"


def test_properties_run_explicit_examples_and_fifty_more(grade):
    hidden = (
        "@example(-77)\n@given(st.integers(0, 10**9))\ndef test_all(solution, x):\n    solution.show(x)\n"
    )
    shown = grade(hidden, "show = print").output.split()
    assert (shown[0], len(set(shown))) == ("-77", 51)


def test_a_property_that_checks_nothing_does_not_pass(grade):
    hidden = "@given(st.integers())\ndef test_none(solution, x):\n    assume(False)\n"
    assert grade(hidden, DOUBLE).verdict == "failed"


def test_generators_cross_and_come_back_advanced(grade):
    hidden = """
        def test_stream(solution):
            ours, theirs = np.random.default_rng(5), np.random.default_rng(5)
            expect(solution.draw(theirs), ours.random())
            expect(list(play(solution, [("draw", theirs)] * 2)), ours.random(2))
            expect([solution.spawned(theirs) for _ in range(2)], [rng.random() for rng in ours.spawn(2)])
            expect(theirs.random(), ours.random())
    """
    code = "draw = lambda rng: rng.random()\nspawned = lambda rng: rng.spawn(1)[0].random()\n"
    assert grade(hidden, code).verdict == "passed"


def test_the_same_code_gets_the_same_report(pool, tmp_path):
    hidden = (
        "rng = np.random.default_rng(0)\ndef test_chance(solution):\n    expect(solution.f(), rng.random())\n"
    )
    code = """import random, numpy as np
def f():
    return random.random() + np.random.rand() + np.random.default_rng().random() + hash("a") % 97
"""
    problem = write_problem(tmp_path, hidden, code)
    assert pool.grade(problem, code) == pool.grade(problem, code)


def test_secret_tests_defeat_a_table_and_say_nothing(pool, tmp_path):
    secret = """
        from .test_hidden import test_double as _

        @given(st.integers(4441, 4449))
        def test_unseen(solution, reference, x):
            expect(solution.double(x), reference.double(x), note="hush")
    """
    problem = write_problem(
        tmp_path, TEST_DOUBLE, DOUBLE, secret=secret, mistakes={"m": '"Hm."\ndouble = abs'}
    )
    table = "def double(x):\n    print(x)\n    return {2: 4}[x]\n"
    report = pool.grade(problem, table)
    assert [(test.status, test.secret, test.message, test.detail) for test in report.tests] == [
        ("passed", False, None, None),
        ("error", True, None, None),
    ]
    assert (report.output, report.hint) == ("2\n", None)
    assert pool.grade(problem, table, secret=False).verdict == "passed"
    payload = pool.browser_payload(problem)
    assert json.loads(payload)["mistakes"][0]["advice"] == "Hm."
    for private in ("unseen", "hush", "2 * x", "abs"):
        assert private not in payload


def test_all_tests_share_a_total_time(grade):
    hidden = "".join(f"def test_{name}(solution):\n    solution.{name}()\n" for name in "abcdef")
    code = "def a():\n    while True: pass\nb = c = d = e = a\ndef f(): pass\n"
    report = grade(hidden, code, limits="cpu_seconds = 0.2")
    assert statuses(report) == ["timeout"] * 6
    assert "all tests share" in report.tests[-1].message


def test_many_short_calls_add_up(grade):
    hidden = "def test_many(solution):\n    for _ in range(1000):\n        solution.f()\n"
    code = """
        from time import process_time
        def f():
            end = process_time() + 0.01
            while process_time() < end: pass
    """
    assert statuses(grade(hidden, code, limits="cpu_seconds = 0.2")) == ["timeout"]


def test_a_problem_sets_its_memory_limit(grade):
    hidden, code = "def test_big(solution):\n    solution.f()\n", "def f():\n    bytearray(100 << 20)\n"
    assert statuses(grade(hidden, code)) == ["passed"]
    assert statuses(grade(hidden, code, limits="memory_mib = 64")) == ["memory"]


@pytest.mark.parametrize(("body", "status"), [("self.values[0]", "passed"), ("self.values.max()", "failed")])
def test_log_time_tells_constant_from_linear(grade, body, status):
    hidden = "def test_time(solution):\n    expect_log_time(solution.Box, lambda size: [('top',)] * 20)\n"
    code = f"""
        import numpy as np
        class Box:
            def __init__(self, size): self.values = np.ones(size)
            def top(self): return {body}
    """
    assert statuses(grade(hidden, code)) == [status]


LINE = IMPORTS.count("\n") + 1


@pytest.mark.parametrize(
    ("hidden", "place", "words"),
    [
        ("", 1, "no tests"),
        ("import nothing_of_the_kind\n", LINE, "nothing_of_the_kind"),
        ("def test_a(solution)\n", LINE, "SyntaxError"),
        ("raise SystemExit\n", LINE, "SystemExit"),
        ("pytest.importorskip('nothing_of_the_kind')\n", LINE, "Skipped"),
        ("def test_a(solutoin): ...\n", LINE, "solutoin"),
        ("def test_a(solution, reference): ...\n", LINE, "only secret tests"),
        ("@pytest.mark.skip\ndef test_a(solution): ...\n", LINE, "skipped"),
        ("@pytest.mark.points(-1)\ndef test_a(solution): ...\n", LINE, "points"),
        ("@pytest.mark.point(1)\ndef test_a(solution): ...\n", LINE, "point"),
        ("async def test_a(solution): ...\n", LINE, "asynchronous"),
        ("@given(st.integers(2, 1))\ndef test_a(solution, x): ...\n", LINE, "InvalidArgument"),
        ("@given(y=st.integers())\ndef test_a(solution, x): ...\n", None, "InvalidArgument"),
        ("@pytest.mark.parametrize('x', [])\ndef test_a(solution, x): ...\n", LINE, "skipped"),
    ],
)
def test_broken_tests_are_the_courses_error(grade, hidden, place, words):
    with pytest.raises(CourseError, match=f"sample/test_hidden.py:{place or '[0-9]+'}: .*{words}"):
        grade(hidden, DOUBLE)
