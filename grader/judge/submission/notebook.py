"""A Jupyter notebook as text: each code cell as it was written, under a line that gives its number.

That text is what is stored, edited and graded. web/src/workspace/notebook.ts writes it too.
"""

import json
import re
from typing import Any

from grader.judge.report import Cell

HEADING = re.compile(r"^# %% \[cell (\d{1,6})\] *$", re.MULTILINE)
_JSON = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
_NOT_JSON = {"": "it is empty", "<": "it is a web page. Download the notebook itself"}
"""By the first character."""
_LINE_END = re.compile(r"\r\n|\r|\n")


def is_json(text: str) -> bool:
    """Whether it is an .ipynb file's content, whatever the file was called."""
    return _JSON.match(text) is not None


def as_text(content: str | bytes) -> str:
    """Cells of every kind are counted, as Jupyter does. Raises ValueError, whose text is for the student."""
    try:
        sources = [_code_of(cell) for cell in _cells(json.loads(content))]
    except json.JSONDecodeError as error:
        why = _NOT_JSON.get(error.doc.lstrip()[:1], f"its JSON is broken at line {error.lineno}")
        raise ValueError(f"This is not a readable notebook: {why}.") from None
    except UnicodeDecodeError:
        raise ValueError("This is not a readable notebook: it is not UTF-8 text.") from None
    except (KeyError, TypeError, RecursionError, ValueError):
        raise ValueError("This is not a readable notebook: it has no list of cells.") from None
    if not any(sources):
        raise ValueError("The notebook has no code cell with anything in it.")
    return "\n".join(f"# %% [cell {number}]\n{code}\n" for number, code in enumerate(sources, 1) if code)


def cells_of(text: str) -> list[Cell]:
    """Empty unless the text is a notebook's."""
    if "# %% [cell " not in text:
        return []
    headings = ((number, HEADING.match(line)) for number, line in enumerate(lines_of(text), 1))
    return [Cell(int(heading[1]), number + 1) for number, heading in headings if heading]


def lines_of(text: str) -> list[str]:
    """Split as Python does, which `splitlines` does not."""
    return _LINE_END.split(text)


def _cells(notebook: Any) -> list[Any]:
    if "worksheets" in notebook:  # Formats 2 and 3.
        return [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    return list(notebook["cells"])


def _code_of(cell: Any) -> str:
    if cell["cell_type"] != "code":
        return ""
    return _LINE_END.sub("\n", "".join(cell.get("source", cell.get("input", "")))).rstrip()
