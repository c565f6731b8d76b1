import ast
import tomllib

import pytest

from grader.authoring.mutation.equivalents import entry_for, read_claims
from grader.authoring.mutation.mutants import diff, mutants_of
from grader.authoring.verify.rewriting import rewritten
from grader.course import CourseError


def changes(body):
    return {mutant.changed for mutant in mutants_of(f"def f(a, b):\n    {body}\n")}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("return a - b", {"return a + b", "return b - a", "return a", "return b", "pass"}),
        ("return a < b", {"return a <= b", "return a > b"}),
        ("return a * 2", {"return a * 3", "return a * 1", "return a / 2"}),
        ("return a * 0.5", {"return a * 1.0", "return a * 0.25"}),
        ("return a and not b", {"return a or not b", "return a and b"}),
        ("return np.maximum(a, b)", {"return np.minimum(a, b)", "return a", "return b"}),
        ("return a.sum(axis=1)", {"return a.mean(axis=1)", "return a.sum()", "return a"}),
        ("return np.where(a, b, 0)", {"return np.where(b, a, 0)", "return np.where(a, 0, b)"}),
        ("a += b", {"a -= b", "a = b", "pass"}),
        ("return a / b * a", {"return a * b * a", "return a / b / a"}),
        ("return a * b ** a * b", {"return a * (b * a) * b"}),
        ("return 'β' * 2 + a", {"return 'β' * 3 + a"}),
    ],
)
def test_each_kind_of_fault_is_made(line, expected):
    assert expected <= changes(line)


def test_what_no_test_could_notice_is_left_alone():
    source = '''
def f(a: list[int] | None) -> tuple[int, ...]:
    """One plus 1."""
    assert len(a) > 0
    raise ValueError(f"{a + 1} is " + "bad")

if __name__ == "__main__":
    print(f(1 + 2))
'''
    assert [mutant.changed for mutant in mutants_of(source)] == ["pass"]


def test_mutants_of_a_real_reference_are_distinct_programs(course):
    source = course.problem("sum-tree").reference
    trees = [ast.dump(ast.parse(mutant.source)) for mutant in mutants_of(source)]
    assert len(trees) > 50
    assert len({*trees, ast.dump(ast.parse(source))}) == len(trees) + 1


def test_a_diff_shows_only_the_change():
    source = "class C:\n    def f(self, a):\n        b = a\n        return -b  # Negated.\n"
    mutant = next(m for m in mutants_of(source) if m.changed == "return b")
    assert (mutant.function, mutant.line) == ("C.f", 4)
    assert [line for line in diff(source, mutant).split("\n") if line[0] in "+-"] == [
        "-        return -b",
        "+        return b",
    ]


def test_the_printed_entry_marks_just_its_mutant_even_after_edits(tmp_path):
    mutant = next(m for m in mutants_of("def f(a):\n    return a['β\\\\'] + 1\n") if m.changed.endswith("2"))
    path = tmp_path / "equivalent.toml"
    path.write_text(entry_for(mutant), encoding="utf-8")
    assert tomllib.loads(entry_for(mutant))["equivalent"][0]["mutants"] == [mutant.changed]
    with pytest.raises(CourseError, match="reason"):
        read_claims(path)

    path.write_text(entry_for(mutant).replace('reason = ""', 'reason = "Because."'), encoding="utf-8")
    [claim] = read_claims(path)
    edited = (
        'import math\n\ndef f(a):\n    return a["β\\\\"]+1  # Note.\n\ndef g(a):\n    return a["β\\\\"] + 1\n'
    )
    assert [(m.function, m.line) for m in mutants_of(edited) if claim.covers(m)] == [("f", 4)]


def test_rewriting_changes_the_text_and_keeps_the_behaviour():
    source = '''"""Advice."""
calls = 0
scale = 3

def f(values, start=1):
    """Docstring."""
    global calls
    import math as m
    calls += 1
    running = start
    def add(value):
        nonlocal running
        running += value
        return running
    sums = [add(item) for item in values]
    try:
        1 / 0
    except ZeroDivisionError as error:
        kind = type(error).__name__
    return sum([sum for sum in sums]), [scale for scale in sums], scale, dict(sums=m.pi), kind, calls
'''
    text = rewritten(source)
    assert "Advice" not in text and "Docstring" not in text and "kind =" not in text
    before, after = {}, {}
    exec(source, before)
    exec(text, after)
    assert after["f"](values=[1, 2], start=5) == before["f"](values=[1, 2], start=5)
