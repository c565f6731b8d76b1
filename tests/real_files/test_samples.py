"""Whole files, read as `grader grade` reads them, on a problem of the built-in course."""

import sys
from pathlib import Path

import pytest

from grader.authoring.batch.submissions import gather

SERVER = f"{sys.version_info.major}.{sys.version_info.minor}"


def grade(judge, course, name):
    (path,) = Path(__file__).with_name("submissions").glob(f"{name}.*")
    (submission,) = gather([str(path)]).submissions
    return judge.grade(course.problem("is-weights"), submission.code)


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("numpy_star_import", []),
        ("unused_import", [(None, 1)]),
        ("own_test_at_top_level", [(None, 9)]),
        ("nb_unrelated_cell", [(2, 1), (2, 2)]),
        ("nb_line_number", [(3, 1)]),
        ("nb_automagic", []),
        ("nb_display_builtin", []),
        ("nb_timed_assignment_dropped", []),
        ("nb_writefile_executed", []),
        ("nb_main_guard", []),
        ("pasted_markup", [(None, 1)]),
        ("exported_notebook", []),
    ],
)
def test_it_passes_with_these_notices(judge, course, name, places):
    report = grade(judge, course, name)
    assert (report.verdict, [(notice.cell, notice.line) for notice in report.notices]) == ("passed", places)


def test_newer_syntax_names_both_versions(judge, course):
    report = grade(judge, course, "newer_syntax_browser_only")
    if report.runtime == "pyodide" or sys.version_info >= (3, 12):
        assert report.verdict == "passed"
    else:
        assert (report.verdict, report.line) == ("invalid", 10)
        assert f"server's Python is older: it is {SERVER}, while the browser's is 3.14" in report.message


def test_a_caret_is_no_power(judge, course):
    assert "a power is `**`" in grade(judge, course, "caret_for_power").tests[0].message
