"""The edits themselves, on real code, with nothing run."""

import ast

import pytest

from grader.judge.find_line.budget import Budget
from grader.judge.find_line.edits import edits_of
from grader.judge.find_line.edits.clues import Clues
from grader.judge.find_line.observation import Observer
from grader.judge.find_line.program import Program, with_loop_limits
from grader.judge.find_line.scratch_code import without_scratch_code

UNUSUAL = '''
"""A docstring."""
from __future__ import annotations
from dataclasses import dataclass, field

@dataclass
class Box:
    items: list[int] = field(default_factory=list)

    async def each(self, *rest, key=lambda x: -x, **more):
        async for item in self.source():
            yield f"{item!r:>{len(rest)}} {'é'}"

def sort(grid, /, *, depth=1e999):
    global seen
    match grid:
        case [first, *_] if (size := len(first)) > 0:
            del grid[1:, ::2]
        case {"a": 1}:
            return {**grid, b"k": ...}
    try:
        with open(grid) as file:
            for line in file: continue
            else: raise
    except* OSError as error:
        assert error, [*grid][0]
    while grid: break
'''


def test_every_edit_can_be_written_out_and_is_undone():
    program = Program(UNUSUAL, {"files": {"test_hidden.py": ""}})
    before, lines = ast.dump(program.tree), range(1, UNUSUAL.count("\n") + 1)
    edits = list(edits_of(program.tree, {}, Clues("pytest.raises(KeyError)", []), Budget(300)))
    assert len(edits) > 1000
    for edit in edits:
        assert edit.lines and all(line in lines for line in edit.lines)
        program.source(edit)
    assert ast.dump(program.tree) == before


def test_observed_code_compiles(course):
    for source in [UNUSUAL, *(problem.reference for problem in course.problems.values())]:
        tree = ast.parse(source)
        before = ast.dump(tree)
        compile(with_loop_limits(Observer(tree).source, 10), "observed", "exec")
        assert ast.dump(tree) == before


@pytest.mark.parametrize(
    "loop", ["while True:\n    try: pass\n    except Exception: pass", "for x in xs: xs += [x]"]
)
def test_an_endless_loop_exits(loop):
    with pytest.raises(SystemExit):
        exec(with_loop_limits(ast.unparse(ast.parse(loop)), 50), {"xs": [1], "exit": __import__("sys").exit})


def test_only_what_nothing_needs_is_scratch_code():
    needed = "SIZE = 4\nTABLE = {}\nfor n in range(SIZE):\n    TABLE[n] = n\nNAME = 'x'\n"
    needed += "def f(xs):\n    return xs\ndef g():\n    return TABLE\nrandom.seed(0)\n"
    scratch = "xs = [1]\nxs.append(2)\nprint(f(xs))\nwhile True: pass\nif __name__ == '__main__':\n    g()\n"
    kept = without_scratch_code(ast.parse(needed + scratch), "solution.NAME")
    assert ast.dump(kept) == ast.dump(ast.parse(needed))
