"""The checks of `verify` that grade nothing, each on the new problem with one thing changed."""

import pytest

from grader.authoring.verify.examples import wrong_examples
from grader.authoring.verify.files import broken_images, stray_entries, stray_files
from grader.authoring.verify.leaks import leaked_elsewhere, leaked_reference
from grader.authoring.verify.maths import broken_maths
from grader.authoring.verify.run_examples import same_output
from grader.authoring.verify.signatures import differing_signatures
from grader.authoring.verify.stability import unseeded
from grader.course import load_course
from tests.support.authoring import append, edit, make_course, write

STATEMENT, STARTER, HIDDEN = "problems/p/statement.md", "problems/p/starter.py", "problems/p/test_hidden.py"
SOLUTION = "reference/p/solution.py"
SVG = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def root(tmp_path):
    return make_course(tmp_path, "p").resolve()


def found(check, root):
    return [finding.headline(root) for finding in check(load_course(root).problem("p"))]


def last_line(path):
    return len(path.read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"So $\alhpa = 1$.", r"Undefined control sequence: \alhpa"),
        (r"So $\frac{a}{b$.", "expected '}'"),
        (r"$$ \left( x $$", r"\right"),
        (r"So $x^2 grows.", "never closed"),
        (r"$$ x + 1", "never closed"),
        (r"So \(x\) grows.", "between $ signs"),
    ],
)
def test_broken_maths(root, text, message):
    append(root / STATEMENT, f"\n{text}\n")
    [finding] = found(broken_maths, root)
    assert finding.startswith(f"{STATEMENT}:{last_line(root / STATEMENT)}: ") and message in finding


def test_sound_maths_and_plain_dollars(root):
    append(root / STATEMENT, "\nIt costs \\$5, `$HOME` is code, and $\\begin{cases} 1 & β \\end{cases}$.\n")
    assert found(broken_maths, root) == []


def test_maths_in_hints_and_explanations(root):
    write(root / "problems/p/problem.toml", "hints = ['$\\nope$']")
    write(root / "reference/p/explanation.md", "$\\nope$")
    assert [finding.split(":")[0] for finding in found(broken_maths, root)] == [
        "problems/p/problem.toml",
        "reference/p/explanation.md",
    ]


@pytest.mark.parametrize(
    ("address", "content", "message"),
    [
        ("tree.svg", None, "does not exist"),
        ("https://example.org/a.png", None, "another site"),
        ("../../course.toml", None, "outside"),
        ("tree.svg", "<svg", "not well-formed"),
        ("tree.svg", "<svg/>", "xmlns"),
        ("tree.pdf", "%PDF", "not of a type"),
    ],
)
def test_broken_images(root, address, content, message):
    append(root / STATEMENT, f"\n![A tree]({address})\n")
    if content:
        write(root / "problems/p" / address, content)
    [finding] = found(broken_images, root)
    assert message in finding


def test_a_figure_that_is_shown_and_tools_leavings_are_not_stray(root):
    append(root / STATEMENT, "\n![A tree](./figures/a%20tree.svg)\n")
    for name in ("figures/a tree.svg", ".DS_Store", "__pycache__/x.pyc", ".hypothesis/a"):
        write(root / "problems/p" / name, SVG)
    assert found(broken_images, root) == found(stray_files, root) == []


@pytest.mark.parametrize(
    "name",
    [
        "problems/p/solution.py",
        "problems/p/test_more.py",
        "problems/p/unused.svg",
        "reference/p/mistake/sign.py",
        "reference/p/accepted/other.py.bak",
    ],
)
def test_stray_files(root, name):
    write(root / name, "")
    assert found(stray_files, root) == [f"{name}: stray file: nothing reads it"]


def test_a_reference_without_a_problem_is_stray(root):
    write(root / "reference/old/solution.py", "")
    assert [finding.path.name for finding in stray_entries(load_course(root))] == ["old"]


@pytest.mark.parametrize("file", [STARTER, STATEMENT])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(amounts: np.ndarray)", "(values: np.ndarray)", "signature of shares differs"),
        ("(amounts: np.ndarray)", "(amounts: np.ndarray, scale)", "signature of shares differs"),
        ("(amounts: np.ndarray)", "(amounts: np.ndarray = None)", "signature of shares differs"),
        ("-> np.ndarray", "-> float", "annotations of shares differ"),
        ("def shares", "def share", "share is asked for, but the reference lacks it"),
    ],
)
def test_differing_signatures(root, file, old, new, message):
    edit(root / file, old, new)
    finding = found(differing_signatures, root)[0]
    assert finding.startswith(file) and message in finding


def test_a_signature_without_a_body_is_compared_too(root):
    edit(root / STATEMENT, "def shares(amounts: np.ndarray) -> np.ndarray: ...", "def shares(values)")
    assert len(found(differing_signatures, root)) == 1


def test_a_starter_must_have_what_is_tested_but_no_helpers(root):
    append(root / SOLUTION, "\ndef array(x):\n    return x\n")
    assert found(differing_signatures, root) == []
    write(root / STARTER, "import numpy as np\n")
    assert found(differing_signatures, root) == [
        f"{STARTER}: the starter lacks shares, which the reference defines"
    ]


@pytest.mark.parametrize(
    ("file", "form"),
    [
        (STATEMENT, "\n```python\n{}```\n"),
        (HIDDEN, "\n{}"),
        (STARTER, '\n"""\n{}"""\n'),
        ("problems/p/problem.toml", 'hints = ["""{}"""]'),
    ],
)
def test_leaked_reference(root, file, form):
    write(root / "problems/p/problem.toml", "")
    append(root / file, form.format((root / SOLUTION).read_text()))
    [finding] = found(leaked_reference, root)
    assert finding.startswith(file) and "leaked" in finding


def test_a_leak_is_found_when_commented_out_and_renamed(root):
    write(
        root / SOLUTION,
        "def shares(amounts):\n    total = amounts.sum()  # All.\n    return amounts / total\n",
    )
    append(root / STARTER, "# def old(amounts):\n#     total=amounts.sum()\n#     return amounts/total\n")
    assert len(found(leaked_reference, root)) == 1


def test_a_leak_into_a_lab_or_another_problem(root):
    make_course(root, "q")
    for name in ("labs/demo/lab.py", "problems/q/starter.py"):
        write(root / name, (root / SOLUTION).read_text())
    course = load_course(root)
    assert [finding.split(":")[0] for finding in found(leaked_reference, root)] == ["labs/demo/lab.py"]
    [finding] = leaked_elsewhere(course, course.problem("p"))
    assert (finding.path, finding.severity) == (root / "problems/q/starter.py", "warning")


def test_a_restated_formula_and_a_given_helper_are_not_leaks(root):
    helper = "\ndef tidy(x):\n    y = abs(x)\n    return y\n"
    append(root / SOLUTION, helper)
    append(root / STARTER, helper)
    append(root / HIDDEN, "\ndef oracle(amounts):\n    return amounts / amounts.sum()\n")
    assert found(leaked_reference, root) == []


@pytest.mark.parametrize(
    ("call", "severities"),
    [
        ("np.random.default_rng()", ["warning"]),
        ("np.random.rand(3)", ["error"]),
        ("random.random()", ["warning"]),
        ("os.urandom(1)", ["warning"]),
        ("time.time()", ["warning"]),
        ("np.random.default_rng(0).random()", []),
        ("random.Random(1)", []),
        ("solution.now()", []),
    ],
)
def test_unseeded_randomness(root, call, severities):
    append(root / HIDDEN, f"\nx = {call}\n")
    assert [finding.severity for finding in unseeded(load_course(root).problem("p"))] == severities


def test_wrong_examples_are_found_at_their_lines(root):
    append(root / STATEMENT, "\n```pycon\n>>> a = np.ones(3)\n```\n\n```pycon\n>>> shares(a)[0]\n0.333\n")
    append(root / STATEMENT, ">>> shares(a)[1]\n0.334\n>>> share(a)\n```\n")
    end = last_line(root / STATEMENT)
    findings = list(wrong_examples(load_course(root).problem("p")))
    assert [finding.line for finding in findings] == [end - 3, end - 1]
    assert "reference: np.float64(0.3333" in findings[0].detail and "NameError" in findings[1].detail


@pytest.mark.parametrize(
    ("want", "got", "same"),
    [
        ("array([0.166667, 0.5])", "array([0.16666667, 0.5       ])", True),
        ("(2.0, True, 3)", "(np.float64(2.0), np.True_, np.int64(3))", True),
        ("0.3", "0.30000000000000004", True),
        ("1.23e-05", "1.2345e-05", True),
        ("0.5", "0.54", False),
        ("array([1.])", "array([1.4])", False),
        ("0.166", "0.16666667", False),
        ("0.0", "1e-09", False),
        ("-1.5", "1.5", False),
        ("367143", "367142", False),
        ("2", "2.0", False),
        ("[1 2]", "[12]", False),
        ("[0.5]", "[0.5, 0.5]", False),
    ],
)
def test_examples_may_round_but_not_mislead(want, got, same):
    assert same_output(want, got) is same
