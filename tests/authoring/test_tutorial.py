"""The authors' docs. The tutorial is followed word for word, with an installed wheel."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import grader.testing
from grader.course.problem import ProblemSettings
from tests.support.authoring import append, write
from tests.support.server import serve
from tests.support.wheel import installed  # noqa: F401

DOCS = Path(__file__).parents[2] / "docs"
FILE_NAME = re.compile(r"(?P<append>At the end of )?`(?P<path>[^`]+)`:")


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page):
    """Its code blocks, each with the paragraph before it."""
    paragraph = ""
    for token in MarkdownIt().parse(read(page)):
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
        fails = any(line.lower().startswith(("failed", "error")) for line in shown)
        assert run.returncode == int(fails), f"{command}\n{run.stdout}{run.stderr}"
        assert [line for line in shown if line not in run.stdout] == [], run.stdout
    return folder


@pytest.mark.slow
def test_the_tutorial(installed, tmp_path):  # noqa: F811
    environment = {**os.environ, "PATH": f"{installed.grader.parent}{os.pathsep}{os.defpath}"}
    folder = tmp_path
    for paragraph, language, text in blocks("authors/tutorial.md"):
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
    listed = re.findall(r"^\| `(\w+)\(", read("authors/reference-tests.md"), re.MULTILINE)
    assert sorted(listed) == sorted(grader.testing.__all__)


def test_the_how_tos_settings_are_valid():
    tables = [tomllib.loads(text) for _, language, text in blocks("authors/how-to.md") if language == "toml"]
    assert tables and all(ProblemSettings.model_validate(table) != ProblemSettings() for table in tables)


def test_links_within_the_authors_docs_and_to_them_lead_somewhere():
    broken = []
    for page in [*DOCS.rglob("*.md"), DOCS.parent / "README.md"]:
        for name, anchor in re.findall(r"\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)", read(page)):
            target = page.parent / name if name else page
            if "authors" in f"{page.relative_to(DOCS.parent)} {name}":
                headings = re.findall(r"^#+ (.+)", read(target), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
                broken += [(page.name, name, anchor)] * (anchor not in ["", *anchors])
    assert broken == []
