"""A five-test PER exercise, written out for each grader that is compared, and one that uses packages."""

import json
from pathlib import Path
from typing import Any

SLUG = "five-tests"
SOLUTION = """\
import numpy as np

def per_probabilities(priorities, alpha):
    scaled = priorities**alpha
    return scaled / scaled.sum()

def is_weights(probs, N, beta):
    raw = (N * probs) ** -beta
    return raw / raw.max()
"""
# `{s}` is what comes before the name of a submission's function.
_CHECKS = {
    "proportional": "np.allclose({s}per_probabilities(np.array([1.0, 1, 2]), 1.0), [0.25, 0.25, 0.5])",
    "uniform": "np.allclose({s}per_probabilities(np.array([1.0, 5, 9]), 0.0), 1 / 3)",
    "sums_to_one": "np.isclose({s}per_probabilities(np.arange(1.0, 100), 0.6).sum(), 1)",
    "weights": "np.allclose({s}is_weights(np.array([0.25, 0.25, 0.5]), 3, 1.0), [1, 1, 0.5])",
    "likelier_weighs_less": "np.diff({s}is_weights(np.array([0.2, 0.8]), 2, 0.4))[0] < 0",
}
_WITH_PACKAGES = """\
from scipy import stats
from sklearn.linear_model import LinearRegression

def means(table):
    return table.groupby("group").y.mean()

def correlation(table):
    return stats.pearsonr(table.x, table.y).statistic

def slope(table):
    return LinearRegression().fit(table[["x"]], table.y).coef_[0]
"""
_PACKAGE_TESTS = """\
import pandas as pd
import pytest

TABLE = pd.DataFrame({"group": ["a", "b"] * 500, "x": range(1000), "y": range(0, 2000, 2)})

def test_means(solution):
    assert solution.means(TABLE).to_dict() == {"a": 998, "b": 1000}

def test_correlation(solution):
    assert solution.correlation(TABLE) == pytest.approx(1)

def test_slope(solution):
    assert solution.slope(TABLE) == pytest.approx(2)
"""


def write_course(root: Path) -> None:
    tests = [
        f"def test_{name}(solution):\n    assert {check.format(s='solution.')}\n"
        for name, check in _CHECKS.items()
    ]
    _write_problem(root, "", "\n".join(["import numpy as np", *tests]), SOLUTION)


def write_course_with_packages(root: Path) -> None:
    settings = '[submission]\npackages = ["pandas", "scipy", "scikit-learn"]'
    _write_problem(root, settings, _PACKAGE_TESTS, _WITH_PACKAGES)


def _write_problem(root: Path, settings: str, tests: str, solution: str) -> None:
    _write(root / "course.toml", settings)
    _write(root / "problems" / SLUG / "statement.md", "# An exercise\n")
    _write(root / "problems" / SLUG / "starter.py", "")
    _write(root / "problems" / SLUG / "test_hidden.py", tests)
    _write(root / "reference" / SLUG / "solution.py", solution)


def write_otter_tests(folder: Path) -> None:
    lines = [
        "import numpy as np",
        "from otter.test_files import test_case",
        "OK_FORMAT = False",
        "name = 'q1'",
    ]
    for name, check in _CHECKS.items():
        lines += ["@test_case(points=1)", f"def test_{name}(np, per_probabilities, is_weights):"]
        lines.append(f"    assert {check.format(s='')}")
    _write(folder / "tests" / "q1.py", "\n".join(lines))


def nbgrader_notebook(code: str) -> str:
    def cell(name: str, source: str, *, test: bool) -> dict[str, Any]:
        marks = {"grade": test, "locked": test, "solution": not test, **({"points": 1} if test else {})}
        metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, "task": False, **marks}}
        return {
            "cell_type": "code",
            "execution_count": None,
            "metadata": metadata,
            "outputs": [],
            "source": source,
        }

    cells = [cell("answer", code, test=False)]
    cells += [cell(name, f"assert {check.format(s='')}", test=True) for name, check in _CHECKS.items()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
