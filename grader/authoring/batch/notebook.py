"""Turns a Jupyter notebook into one Python module."""

import contextlib
import io
import json
import re
import textwrap
import tokenize

PYTHON_CELL_MAGICS = {"capture", "file", "prun", "time", "timeit", "writefile"}
CELL_MAGIC = re.compile(r"\s*%%(\w+)")
# `%time f()`, `!ls`, `files = !ls`, `?f` and `f?`.
LINE_MAGIC = re.compile(r"([ \t]*)(?:[%!?]|[\w, ]+= *[%!]|[\w.*]+\?+\s*$)")
FUTURE = re.compile(r"^from __future__ import [\w, ]+(?:#.*)?\n", re.MULTILINE)


def python_cells(data: bytes) -> list[str]:
    """The code cells in order. Raises ValueError if `data` is not a notebook."""
    if not data.strip():
        raise ValueError("it is empty")
    try:
        cells = json.loads(data)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except json.JSONDecodeError as error:
        raise ValueError(f"its JSON is broken at line {error.lineno}") from None
    except (KeyError, TypeError, RecursionError):
        raise ValueError("it has no list of cells in notebook format 4") from None
    return [source for source in sources if _is_python(source)]


def as_module(cells: list[str]) -> str:
    # Jupyter allows a whole cell to be indented, and any cell to import from __future__.
    code = "\n\n".join(_without_magics(textwrap.dedent(cell)).rstrip() for cell in cells) + "\n"
    return "".join(FUTURE.findall(code)) + FUTURE.sub("", code)


def _is_python(cell: str) -> bool:
    magic = CELL_MAGIC.match(cell)
    return magic is None or magic[1] in PYTHON_CELL_MAGICS


def _without_magics(cell: str) -> str:
    """Only a line that starts a statement can be a magic: in brackets or a string, `% 2` is Python."""
    unread = io.StringIO(cell, newline=None)
    lines: list[str] = []
    at_statement, depth = True, 0

    def read_line() -> str:
        nonlocal at_statement
        line = unread.readline()
        if at_statement and (magic := LINE_MAGIC.match(line)):
            while line.endswith("\\\n"):
                line = unread.readline()
            line = f"{magic[1]}pass\n"
        at_statement = False
        lines.append(line)
        return line

    # The judge reports a syntax error better than the tokenizer can.
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(read_line):
            if token.type == tokenize.OP:
                depth += (token.string in "([{") - (token.string in ")]}")
            at_statement = depth == 0 and token.type in (tokenize.NEWLINE, tokenize.NL)
    return "".join(lines) + unread.read()
