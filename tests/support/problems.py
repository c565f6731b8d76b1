"""Writes small courses for tests."""

from textwrap import dedent

from grader.course import load_course

IMPORTS = """\
import numpy as np
import pytest
from hypothesis import assume, example, given, settings, strategies as st

from grader.testing import *
"""


def write_problem(
    root,
    hidden,
    reference,
    *,
    secret=None,
    mistakes=None,
    limits="",
    slug="sample",
    rules="",
    provided=None,
    imports=IMPORTS,
):
    """Write a course of one problem under `root`, and load that problem.

    `rules` is more of problem.toml, `provided` is text or bytes by name, and test files start with `imports`.
    """
    files = {
        "course.toml": 'title = "Samples"\n',
        f"problems/{slug}/problem.toml": f"[limits]\n{limits}\n{dedent(rules)}",
        f"problems/{slug}/statement.md": "# Sample\n\nA problem for tests.\n",
        f"problems/{slug}/starter.py": "",
        f"reference/{slug}/solution.py": dedent(reference),
    }
    for name, source in (("hidden", hidden), ("secret", secret)):
        if source is not None:
            files[f"problems/{slug}/test_{name}.py"] = imports + dedent(source)
    for name, source in (mistakes or {}).items():
        files[f"reference/{slug}/mistakes/{name}.py"] = dedent(source)
    for name, content in (provided or {}).items():
        files[f"problems/{slug}/provided/{name}"] = dedent(content) if type(content) is str else content
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if type(content) is str else content)
    return load_course(root).problem(slug)
