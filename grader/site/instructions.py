"""The files that explain a downloaded exercise. The page adds the student's code and the provided files."""

import os
from itertools import count
from pathlib import PurePosixPath

from grader.course import Problem
from grader.site.markdown import figure_files
from grader.site.rules import rules_markdown


def instruction_files(problem: Problem) -> dict[str, bytes]:
    """By name. None takes the name of a provided file."""
    figures = figure_files(problem.folder, [problem.statement])
    files = {os.path.normpath(name): path.read_bytes() for name, path in figures.items()}
    files = {name: data for name, data in files.items() if name not in problem.provided and name[:3] != "../"}
    statement = _unused("statement.md", problem)
    parts = [f"# {problem.title}\n", rules_markdown(problem), problem.statement]
    files[statement] = "\n".join(filter(None, parts)).encode()
    files[_unused("README.md", problem)] = _readme(problem, statement).encode()
    return files


def _unused(name: str, problem: Problem) -> str:
    """Most students' file systems do not tell capital letters from small ones."""
    taken = {other.partition("/")[0].casefold() for other in problem.provided}
    path = PurePosixPath(name)
    names = (f"{path.stem}-{number}{path.suffix}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in names if candidate.casefold() not in taken)


def _readme(problem: Problem, statement: str) -> str:
    filename, module = problem.filename, problem.submission.module
    packages = " ".join(["numpy", *(package.name for package in problem.packages if package.is_named)])
    # Run by its path, a file inside a package would not find the modules beside that package.
    target = f"-m {module}" if "." in module else filename
    if problem.is_program:
        use = f"Run your program, and type its input:\n\n    python {target}"
    else:
        use = f"Run your file, and then call what it defines:\n\n    python -i {target}"
    provided = "\nThe provided files are here too. They are not handed in." if problem.provided else ""
    return f"""\
# {problem.title}

The task is in `{statement}`. Write your solution in `{filename}`.{provided}

Use Python 3.11 or later, in a terminal that is in this folder. Install what your code may import:

    python -m pip install {packages}

{use}

The tests are not in this folder. To run them, open the problem's page, press **Upload**, and choose
`{filename}`.
"""
