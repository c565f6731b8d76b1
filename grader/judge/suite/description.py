"""A collected test's id, title and points, and what keeps one from being part of a problem."""

import inspect
import math
from typing import Any

import pytest

from grader.judge.report import TestInfo
from grader.judge.spec import SECRET
from grader.judge.suite import gradescope_decorators


def describe(item: pytest.Function) -> TestInfo:
    secret = item.path.name == SECRET
    name = f"{item.cls.__name__}::{item.originalname}" if item.cls else item.originalname
    summary = " ".join((inspect.getdoc(item.obj) or "").split("\n\n")[0].split())
    title = summary or item.originalname.removeprefix("test").replace("_", " ").strip().capitalize()
    points = 1 if points_flaw(item) else _points(item)[0]
    return TestInfo(f"secret/{name}" if secret else name, title or item.originalname, points, secret)


def points_flaw(item: pytest.Function) -> str | None:
    points = _points(item)
    if not (len(points) == 1 and type(points[0]) in (int, float) and 0 <= points[0] < math.inf):
        return "needs one number, 0 or more, in its points mark"
    return None


def _points(item: pytest.Function) -> tuple[Any, ...]:
    mark = item.get_closest_marker("points")
    return mark.args if mark else (gradescope_decorators.weight(item),)


def fixture_flaw(item: pytest.Function) -> str | None:
    for name in item.fixturenames:
        if name != "request" and name not in item._fixtureinfo.name2fixturedefs:
            return f"takes `{name}`, which is neither a fixture nor a parameter"
    return None
