"""Follows the tutorial of docs/authors.md, word for word, with an installed wheel."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import grader.testing
from tests.support.authoring import append, write
from tests.support.server import serve
from tests.support.wheel import installed  # noqa: F401

GUIDE = (Path(__file__).parents[2] / "docs/authors.md").read_text(encoding="utf-8")
FILE_NAME = re.compile(r"(?P<append>At the end of )?`(?P<path>[^`]+)`:")


def blocks():
    """The tutorial's code blocks, each with the paragraph before it."""
    paragraph = ""
    for token in MarkdownIt().parse(GUIDE.split("\n## Tutorial\n")[1].split("\n## ")[0]):
        if token.type == "inline":
            paragraph = token.content
        elif token.type == "fence":
            yield paragraph, token.info, token.content


def run_session(session, folder, environment):
    """Runs each `$ command`, checks the lines shown under it, and returns the folder that it ends in."""
    for entry in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        run = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
        fails = any(line.lower().startswith("failed") for line in shown)
        assert run.returncode == int(fails), f"{command}\n{run.stdout}{run.stderr}"
        assert [line for line in shown if line not in run.stdout] == [], run.stdout
    return folder


@pytest.mark.slow
def test_the_tutorial(installed, tmp_path):  # noqa: F811
    environment = {**os.environ, "PATH": f"{installed.grader.parent}{os.pathsep}{os.defpath}"}
    folder = tmp_path
    for paragraph, language, text in blocks():
        if language == "console":
            folder = run_session(text, folder, environment)
        elif language != "sh":
            name = FILE_NAME.fullmatch(paragraph)
            if name["append"]:
                append(folder / name["path"], f"\n\n{text}")
            else:
                write(folder / name["path"], text)
    assert (folder / "peaks.zip").is_file()

    with serve(tmp_path / "data", folder, "--reload", command=[installed.grader], cwd=folder) as server:
        assert "A walker notes her height" in server.client.get("/problems/peaks/").text
        assert server.submit("peaks", (folder / "attempt.py").read_text())["mistake"] == "flat_tops"


def test_the_guide_names_all_of_the_authors_api():
    assert sorted(re.findall(r"^\| `(\w+)\(", GUIDE, re.MULTILINE)) == sorted(grader.testing.__all__)
