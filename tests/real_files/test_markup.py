"""What comes along with copied code is ignored, with a notice. The code itself is never changed."""

import ast
import random
from textwrap import indent

import pytest

from grader.judge.submission.source import Source, syntax_tree

CODE = 'import math\n\ndef area(r):\n    """Its\xa0area."""\n    return math.pi * r**2\n'


def numbered(code, form):
    return "".join(form.format(number, line) for number, line in enumerate(code.splitlines(True), 7))


def prompted(code, first, rest):
    return "".join((rest if line[0] == " " else first) + line for line in code.splitlines(True))


PASTED = {
    "fences": lambda code: f"```python\n{code}```\n",
    "chat": lambda code: f"Here's the code:\n\n```py\n{code}```\nIt's short.\n```\n>>> out\n```\n",
    "in a list": lambda code: "1. Code:\n" + indent(f"```python\n{code}```", "   "),
    "closing fence": lambda code: f"{code}```",
    "button": lambda code: f"Copy code\n{code}",
    "prompts": lambda code: "Python 3.12.1 (main)\n" + prompted(code, ">>> ", "... ") + "<it's 3>\n",
    "IDLE": lambda code: prompted(code, ">>> ", ""),
    "IPython": lambda code: prompted(code, "In [1]: ", "   ...: ") + "Out[1]: 3\n",
    "numbers": lambda code: numbered(code, "{} {}"),
    "numbers with tabs": lambda code: numbered(code, "{:6}\t{}"),
    "numbers to the left": lambda code: numbered(code, "{:<4}{}"),
    "numbers with dots": lambda code: numbered(code, "{}. {}"),
    "spaces": lambda code: code.replace("    ", "\xa0 \xa0 ").replace("def ", "def\xa0"),
    "invisible": lambda code: code.replace("\n\n", "\n\u200b\n") + "\x1a",
    "indented": lambda code: "# Mine\n" + indent(code, "    "),
    "indented in fences": lambda code: f"```\n{indent(code, '  ')}```",
}


@pytest.mark.parametrize("paste", PASTED)
def test_the_code_is_found_on_its_own_lines(paste):
    text = PASTED[paste](CODE)
    tree = syntax_tree(text)
    assert ast.dump(tree) == ast.dump(ast.parse(CODE))
    assert "area" in text.split("\n")[tree.body[1].lineno - 1]
    assert Source(text, "solution.py").ignored


@pytest.mark.parametrize("paste", PASTED)
def test_an_error_in_the_code_is_still_reported_at_its_line(paste):
    text = PASTED[paste](CODE.replace("r**2", "r r"))
    with pytest.raises(SyntaxError) as caught:
        Source(text, "solution.py")
    assert "r r" in text.split("\n")[caught.value.lineno - 1]


@pytest.mark.parametrize(
    "text",
    [
        '"""\n```\nx = 1\n```\n"""\nx = (',
        '"""\n>>> f()\n1\n"""\nf(',
        "def f(a):\n    b = !a",
        "x = 1\n  % 2",
        "```\nprint(1 2)\n```",
    ],
)
def test_what_only_looks_like_markup_hides_no_error(text):
    with pytest.raises(SyntaxError):
        Source(text, "solution.py")


@pytest.mark.filterwarnings("ignore:invalid escape")
def test_any_mixture_parses_or_is_a_syntax_error():
    pieces = [
        *"\n\n\n\r\0\f\t!%?\\('\"1 \xa0",
        "```",
        ">>> ",
        "%%time",
        "%%writefile a.py",
        "%run ",
        "%time ",
    ]
    pieces += ["x = ", "def f():", "# %% [cell 1]\n", "await x", "get_ipython().magic('time ", "In [1]: "]
    rng, outcomes = random.Random(0), set()
    for _ in range(3000):
        try:
            outcomes.add(bool(Source("".join(rng.choices(pieces, k=rng.randint(1, 9))), "solution.py").code))
        except SyntaxError:
            outcomes.add(False)
    assert outcomes == {True, False}
