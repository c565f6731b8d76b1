"""Notices and a notebook's places, in the terminal and the exports."""

import csv
import json

from grader.authoring.gradescope.results import results_of
from grader.cli.terminal import brief, feedback
from grader.judge.report import Notice, Report
from tests.faults.cases import body
from tests.support.authoring import RIGHT, grader, make_course, notebook, write


def test_the_terminal_and_gradescope_give_cells_and_lines(pool, sample):
    report = pool.grade(sample, notebook("import torch", body("return 1 / 0")))
    report.suspect_lines = [report.tests[0].detail.frames[0].line]
    notice = "Cell 2, line 1: `import torch` was skipped."
    for text in (notice, "cell 3, line 4, in shares"):
        assert text in feedback("a.ipynb", report).plain
    for text in (notice, "Look at cell 3, line 4."):
        assert text in brief("a.ipynb", report).plain
    assert notice in results_of(report)["output"]


def test_json_and_csv_hold_the_notices(tmp_path):
    root = make_course(tmp_path, "p")
    write(root / "renamed.py", notebook(RIGHT, "x = 1\n1 / 0"))
    run = grader("grade", "p", "renamed.py", "--course", root, "--json", "--csv", "marks.csv", cwd=root)
    message = "`1 / 0` was skipped. ZeroDivisionError: division by zero"
    assert run.returncode == 0
    assert json.loads(run.stdout)["notices"] == [{"line": 2, "cell": 3, "message": message}]
    with (root / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["notices"] for row in csv.DictReader(file)] == [f"Cell 3, line 2: {message}"]


def test_a_stored_report_opens_with_or_without_them(pool, sample):
    report = pool.grade(sample, notebook(body("return 1"), "1 / 0"))
    stored = json.loads(json.dumps(report.to_dict()))
    assert Report.from_dict(stored) == report and isinstance(report.notices[0], Notice)
    older = Report.from_dict(
        {key: stored[key] for key in stored.keys() - {"notices", "suspect_lines", "cells"}}
    )
    assert "Notices" not in feedback("a.py", older).plain
