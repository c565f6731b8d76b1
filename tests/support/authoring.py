"""Runs the `grader` command, and makes small courses to run it on."""

import json
import subprocess
import sys
from pathlib import Path

from grader.authoring.scaffold import new_problem

RIGHT = "def shares(amounts):\n    return amounts / amounts.sum()\n"
WRONG = "def shares(a):\n    top = max(a)\n    return [x / top for x in a]\n"


def grader(*arguments, cwd=None, prefix=(), env=None):
    command = [*prefix, sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=env, timeout=600)


def make_course(root, *slugs):
    """A course in which each problem is the one that `grader new` writes."""
    root.mkdir(parents=True, exist_ok=True)
    (root / "course.toml").write_text('title = "Test"\n')
    for slug in slugs:
        new_problem(root, slug)
    return root


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def append(path, text):
    write(path, path.read_text(encoding="utf-8") + text)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# It's mine"}, *code]})


def on_kernel_without(*features):
    """A command prefix under which the kernel answers that it lacks "landlock" or "seccomp"."""
    return [sys.executable, str(Path(__file__).with_name("older_kernel.py")), ",".join(features)]
