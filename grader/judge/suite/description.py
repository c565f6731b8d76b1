"""A collected test's id, title and points, and what keeps one from being part of a problem."""

import inspect
import math

import pytest

from grader.judge.report import TestInfo
from grader.judge.spec import SECRET


def describe(item: pytest.Function) -> TestInfo:
    secret = item.path.name == SECRET
    name = f"{item.cls.__name__}::{item.originalname}" if item.cls else item.originalname
    summary = " ".join((inspect.getdoc(item.obj) or "").split("\n\n")[0].split())
    title = summary or item.originalname.removeprefix("test").replace("_", " ").strip().capitalize()
    mark = item.get_closest_marker("points")
    points = mark.args[0] if mark and not points_flaw(item) else 1
    return TestInfo(f"secret/{name}" if secret else name, title or item.originalname, points, secret)


def points_flaw(item: pytest.Function) -> str | None:
    mark = item.get_closest_marker("points")
    if mark and not (
        len(mark.args) == 1 and type(mark.args[0]) in (int, float) and 0 <= mark.args[0] < math.inf
    ):
        return "needs one number, 0 or more, in its points mark"
    return None


def fixture_flaw(item: pytest.Function) -> str | None:
    for name in item.fixturenames:
        if name != "request" and name not in item._fixtureinfo.name2fixturedefs:
            return f"takes `{name}`, which is neither a fixture nor a parameter"
    return None
