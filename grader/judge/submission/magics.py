"""Says in Python what IPython's commands do to a notebook's names. Every line keeps its number.

IPython's own transformer drops and joins lines, hides a cell's body in a string, and does not know
`pip install x`. It is also too large to send to a browser.
"""

import ast
import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.judge.submission.notebook import lines_of

RUN_THEIR_BODY = ("time", "capture", "prun")
"""These run Python in the notebook's own namespace. `timeit` does not."""

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_TIMED = re.compile(r"(?P<indent>\s*)(?:(?P<target>[\w.,()\[\] ]+= *)?%|)(?:time|prun) +(?P<code>[^-=\s].*)")
_RUN = re.compile(r"(?P<indent>\s*)(?:%|(?=.*\.py))run +(?:-\w+ +)*['\"]?(?P<path>[^\s'\"]+)")
_ASSIGNED = re.compile(r"(?P<target>\s*[\w.,()\[\] ]+= *)(?P<command>(?:!|%[A-Za-z]).*)")
_COMMAND = re.compile(
    r"""(?P<indent>\s*)(?:
      !(?!=) | %[A-Za-z] | \?+[\w.%*]*\s*$ | [\w.%*\[\]]+\?+\s*$
    | (?:%\ +)?
      (?:pip|conda|mamba|uv|cd|ls|cat|mkdir|rm|cp|mv|env|matplotlib|load_ext|autoreload|timeit)\ +[^=\s(]
    )""",
    re.VERBOSE,
)
_COLAB_NOTE = "# Commented out IPython magic"


class CellMagic(NamedTuple):
    name: str
    arguments: list[str]
    offset: int
    """The number of lines before it."""


def take_cell_magic(lines: list[str]) -> CellMagic | None:
    """Blanks those that open the cell. Gives the one that keeps the rest from being run, if there is one."""
    for index, line in enumerate(lines):
        if magic := _CELL_MAGIC.match(line):
            lines[index] = ""
            if magic[1] not in RUN_THEIR_BODY:
                return CellMagic(magic[1], magic[2].split(), index)
        elif line.strip() and not line.lstrip().startswith("#"):  # Colab allows a comment before them.
            break
    return None


def replace_command(lines: list[str], index: int, *, in_notebook: bool) -> bool:
    """For a line that Python cannot parse. False if it is no command of IPython's."""
    line = lines[index]
    if timed := _TIMED.match(line):
        lines[index] = f"{timed['indent']}{timed['target'] or ''}{timed['code']}"
        return True
    if run := _RUN.match(line):
        module = re.sub(r"\W|^(?=\d)", "_", PurePosixPath(run["path"]).stem) or "_"
        python = f"{run['indent']}pass" if run["indent"] else f"from {module} import *"
    elif in_notebook and (assigned := _ASSIGNED.match(line)):
        python = f"{assigned['target']}get_ipython().getoutput({assigned['command']!r})"
    elif command := _COMMAND.match(line):
        python = f"{command['indent']}pass"
    elif (magic := _CELL_MAGIC.match(line)) and not in_notebook and magic[1] in RUN_THEIR_BODY:
        python = ""
    else:
        return False
    end = index
    while lines[end].endswith("\\") and end + 1 < len(lines):
        end += 1
    lines[index : end + 1] = [python, *[""] * (end - index)]
    return True


def may_be_exported(text: str) -> bool:
    """Whether a .py file may hold code that an export from a notebook has hidden."""
    return "get_ipython" in text or _COLAB_NOTE in text


def cells_commented_by_colab(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Its export makes a comment of a cell that has a cell magic, and of `%time`. Gives each one's index."""
    for index, line in _after_colabs_note(lines):
        if line.startswith("# %time "):
            yield index, [line[2:]]
        elif re.match(r"# %%\w", line):
            comments = takewhile(lambda text: text.startswith("#"), lines[index:])
            yield index, [comment[2:] for comment in comments]


def uncomment_colabs_lines(lines: list[str]) -> bool:
    """It comments out any line that starts with `%`, even a block's only one. False if there is none."""
    found = [index for index, line in _after_colabs_note(lines) if re.match(r"# \s*%[^%]", line)]
    for index in found:
        lines[index] = lines[index][2:]
    return bool(found)


def _after_colabs_note(lines: list[str]) -> Iterator[tuple[int, str]]:
    return dropwhile(lambda numbered: not numbered[1].startswith(_COLAB_NOTE), enumerate(lines))


def exported_cell(statement: ast.stmt) -> list[str] | None:
    """The lines that Jupyter's export wrote this call of `get_ipython()` for. None for other code."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments)):
            words = [str(word.value) for word in arguments if isinstance(word, ast.Constant)]
        case _:
            return None
    match method, words:
        case "run_cell_magic", [name, options, body]:
            return [f"%%{name} {options}", *lines_of(body)]
        case "run_line_magic" | "magic", _:
            return [f"%{' '.join(words)}"]
    return []


class Shell:
    """What `get_ipython()` gives in a notebook. Its commands do nothing."""

    def run_line_magic(self, *_command: object) -> None:
        pass

    run_cell_magic = magic = system = run_line_magic

    def getoutput(self, command: str) -> None:
        raise OSError(f"`{command}` is not run here, so it gives no value.")


def display(*values: object, **_options: object) -> None:
    for value in values:
        print(repr(value))


NOTEBOOK_NAMES = {"display": display, "get_ipython": Shell}
"""Those that IPython adds to Python's built-in names."""
