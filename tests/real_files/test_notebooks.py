"""Cells mean what they mean in Jupyter. `notebook` puts a Markdown cell first, so code starts at cell 2."""

import json
from textwrap import indent

import pytest

from grader.judge.report import Cell
from tests.faults.cases import AREA, HEAD, RIGHT, body
from tests.support.authoring import notebook

COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
WRONG = body("return weights")
SHARES = "def shares(weights):\n    return weights / weights.sum()\n"


def places(report):
    return [(notice.cell, notice.line) for notice in report.notices]


@pytest.mark.parametrize(
    ("cells", "output"),
    [
        (
            ["!pip install it's \\\n  more\n%matplotlib inline\nprint(1)", "pip install a", "cd ..", RIGHT],
            "1\n",
        ),
        (["%%bash\necho 'hi", "%%html\n<b>", "#@title Set up\n%%capture\n%%time\n" + RIGHT], ""),
        ([RIGHT, "%time a = 1\nb = %time a + 1\n%timeit a = 5\nprint(a, b)"], "1 2\n"),
        ([RIGHT, "np.sum?\n??np.sum\nif 1:\n    !ls\n    %cd x\nprint((7\n% 4), '''\n!a''')"], "3 \n!a\n"),
        ([RIGHT, "display('a')\nget_ipython().run_line_magic('precision', '3')"], "'a'\n"),
        ([HEAD, "from __future__ import annotations", "def f(x: Later): pass", "  " + AREA, SHARES], ""),
        (["import asyncio\nprint(await asyncio.sleep(0.001, 'done'))", RIGHT], "done\n"),
        (["if __name__ == '__main__':\n    import math\nelse:\n    print('no')", SHARES, AREA], ""),
        (["% matplotlib inline\nif __name__ == '__main__' and 1: import math", SHARES, AREA], ""),
        ([WRONG, SHARES], ""),
        (
            [
                "%%writefile solution.py\n" + RIGHT + "if __name__ == '__main__': print(1)",
                "!python solution.py",
            ],
            "",
        ),
        (["%%writefile a.py\n" + HEAD + AREA, "%%writefile -a a.py\n" + SHARES, "%run a.py"], ""),
        (["%%writefile helper.py\n" + RIGHT, "import helper\nshares, area = helper.shares, helper.area"], ""),
        ([RIGHT, "%%writefile solution.py\nprint('not run')\n" + WRONG], ""),
        (["%%writefile solution.py\n" + RIGHT, "%%writefile old.py\n" + WRONG], ""),
        ([">>> x = 1\n>>> x\n1", RIGHT.replace(" ", "\xa0")], ""),
    ],
)
def test_it_passes_without_a_notice(judge, sample, cells, output):
    report = judge.grade(sample, notebook(*cells))
    assert (report.verdict, report.notices, report.output) == ("passed", [], output)


@pytest.mark.parametrize(
    ("cells", "skipped", "words"),
    [
        (["My answer isn't long", RIGHT, "import math\nx = 1\ndef f(:"], [(2, 1), (4, 3)], "SyntaxError"),
        ([RIGHT, "\n\nreturn 1"], [(3, 3)], "'return' outside function"),
        ([RIGHT, "files = !ls"], [(3, 1)], "`!ls` is not run here"),
        (
            ["from IPython.display import display", body("display(1)\nreturn weights / weights.sum()")],
            [(2, 1)],
            "IPython",
        ),
        ([RIGHT + "while True: pass"], [(2, 7)], "ran out of time"),
        (["sum(iter(int, 1))", "import time\ntime.sleep(99)", RIGHT], [(2, 1), (3, 2)], "ran out of time"),
        ([RIGHT, *["while True: pass"] * 5], [(cell, 1) for cell in range(3, 8)], "ran out of time"),
    ],
)
def test_it_passes_with_a_notice(judge, sample, cells, skipped, words):
    report = judge.grade(sample, notebook(*cells))
    assert (report.verdict, places(report)) == ("passed", skipped)
    assert words in report.notices[-1].message


def test_cells_that_are_slow_only_together_are_skipped(pool, sample):
    report = pool.grade(sample, notebook("import time", *["time.sleep(0.15)"] * 8, RIGHT))
    assert report.verdict == "passed" and 4 <= len(report.notices) <= 8


@pytest.mark.parametrize(
    ("cells", "verdict", "words"),
    [
        ([RIGHT, WRONG], "failed", ""),
        ([WRONG, "%%writefile solution.py\n" + RIGHT], "failed", ""),
        ([RIGHT, "\ndef shares(weights)\n    return 1"], "invalid", "Cell 3, line 2: This cell was skipped"),
        (["%%writefile a.py\n" + RIGHT, "@missing\n" + SHARES], "invalid", "Cell 3, line 1: `@missing`"),
        (["%%timeit\n" + RIGHT], "invalid", "`%%timeit` cell defines nothing"),
        ([body("return N", "N = sum(1 for _ in iter(int, 1))")], "invalid", "The tests need `N`"),
        ([], "invalid", "no code cell"),
    ],
)
def test_it_does_not_pass(judge, sample, cells, verdict, words):
    report = judge.grade(sample, notebook(*cells))
    assert report.verdict == verdict and words in (report.message or "")


def test_a_traceback_gives_the_cell_and_its_line(judge, sample):
    report = judge.grade(sample, notebook("x = 1", "", body("return 1 / 0")))
    assert "Cell 4, line 4, in shares:\n    return 1 / 0" in report.tests[0].message
    assert (report.cells, report.tests[0].detail.frames[0].line) == ([Cell(2, 2), Cell(4, 5)], 8)


def test_an_old_notebook_is_read(pool, sample):
    cells = [{"cell_type": "heading", "source": "Title"}, {"cell_type": "code", "input": [RIGHT, "1 / 0"]}]
    report = pool.grade(sample, json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": cells}]}))
    assert (report.verdict, places(report)) == ("passed", [(2, 7)])


@pytest.mark.parametrize(
    "exported",
    [
        "# In[1]:\nget_ipython().system('pip install a')\n"
        f"get_ipython().run_cell_magic('time', '', {RIGHT!r})",
        f"{HEAD}{AREA}get_ipython().magic('time x = 1')\n"
        f"get_ipython().run_line_magic('time', 'y = x')\n{SHARES}y",
        COLAB + "# %%time\n" + indent(RIGHT, "# "),
        f"get_ipython().run_cell_magic('writefile', 'answer.py', {RIGHT!r})",
        COLAB + "# %%writefile answer.py\n" + indent(RIGHT, "# "),
        f"{HEAD}from __future__ import annotations\n{SHARES}{AREA}",
    ],
)
def test_an_export_means_what_its_notebook_did(judge, sample, exported):
    report = judge.grade(sample, exported)
    assert (report.verdict, report.notices) == ("passed", [])


def test_what_colab_commented_out_by_mistake_is_put_back(pool, sample):
    report = pool.grade(sample, f"{COLAB}if 1:\n#   %cd x\nprint('%d'\n#       % 7)\n{RIGHT}")
    assert (report.verdict, report.output) == ("passed", "7\n")
