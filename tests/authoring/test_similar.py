"""`grader similar`, and the ranking behind it."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from benchmarks.disguises import disguised
from benchmarks.similarity import our_scores, ranks, solutions
from grader.cli import make_app
from grader.course import load_course
from grader.similarity import compare

COURSE = load_course()
TREE = COURSE.problems["sum-tree"]


def similar(folder, slug, files, *flags):
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = CliRunner().invoke(make_app(), ["similar", slug, str(folder), *flags], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done


@pytest.mark.parametrize("slug", ["sum-tree", "td-priorities"])
def test_a_disguised_copy_is_nearest_to_its_original(slug):
    assert set(ranks(COURSE.problems[slug], our_scores, edits=0)) == {1}


def test_a_copy_is_found_in_files_as_students_save_them(tmp_path):
    original, *others = solutions(TREE)
    copy = disguised(original, 1)
    cells = [{"cell_type": "code", "source": source} for source in ("%pip install numpy", copy, "oops(")]
    files = {f"{number}.py": code for number, code in enumerate(others)} | {
        "original.py": original.replace("\n", "\r\n").encode("utf-8-sig"),
        "copy.ipynb": json.dumps({"nbformat": 4, "cells": cells}),
        "empty.py": "",
        "deep.py": "x = " + "-" * 100_000 + "1",
    }
    done = similar(tmp_path, "sum-tree", files, "--json")
    pairs = json.loads(done.stdout)
    assert {pairs[0]["a"], pairs[0]["b"]} == {str(tmp_path / "original.py"), str(tmp_path / "copy.ipynb")}
    assert pairs[0]["score"] > 0.9 > 0.6 > pairs[1]["score"]
    assert pairs == sorted(pairs, key=lambda pair: -pair["score"])
    assert "empty.py" in done.stderr and "too short" not in done.stderr


def test_the_starter_provided_code_and_what_most_have_are_no_likeness():
    shared = solutions(TREE)[0]
    assert compare(replace(TREE, starter=shared), [shared] * 2).pairs == []
    assert compare(replace(TREE, provided={"helper.py": shared.encode()}), [shared] * 2).pairs == []
    assert compare(TREE, [disguised(shared, seed) for seed in range(8)]).pairs == []


def test_a_short_problem_is_said_to_be_too_short(tmp_path):
    files = {
        f"{number}.py": code for number, code in enumerate(solutions(COURSE.problems["per-probabilities"]))
    }
    assert "too short to judge" in similar(tmp_path, "per-probabilities", files).stderr


def test_two_students_are_compared_though_their_files_give_no_ids(tmp_path):
    first, second, *_ = solutions(TREE)
    name = "HW_1_{}_attempt_2030-01-31-10-11-12_tree.py".format
    files = {name("ana"): first, name("bo"): disguised(first, 1), name("cy"): second}
    best, *_ = json.loads(similar(tmp_path, "sum-tree", files, "--json").stdout)
    assert {best["a"], best["b"]} == {str(tmp_path / name("ana")), str(tmp_path / name("bo"))}
