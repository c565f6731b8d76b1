"""The project installed outside the checkout, from a wheel and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from tests.support.browser import browser, page  # noqa: F401
from tests.support.server import serve
from tests.support.wheel import ROOT, Installation, built_wheel, installed  # noqa: F401
from tests.support.workspace import Workspace

pytestmark = pytest.mark.slow


def from_git(folder):
    """Commits the source as it stands to a new repository, and installs that with pip, building all anew."""
    build = [sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as source:
        source.extractall(folder / "source", filter="data")
    (repository,) = (folder / "source").iterdir()
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Source"]):
        subprocess.run(["git", *identity, *command], cwd=repository, check=True)
    installation = Installation(folder / "environment")
    subprocess.run([sys.executable, "-m", "venv", installation.folder], check=True)
    pip = [installation.python, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, f"git+{repository.as_uri()}"], cwd=folder, check=True)
    shutil.rmtree(repository)
    return installation


@pytest.fixture(scope="module", params=["wheel", "git"])
def installation(request, tmp_path_factory):
    if request.param == "wheel":
        return request.getfixturevalue("installed")
    return from_git(tmp_path_factory.mktemp("git"))


@pytest.fixture
def without_node(tmp_path):
    return os.environ | {"PATH": str(tmp_path)}


def test_grade(installation, course, tmp_path, without_node):
    problem = course.problem("is-weights")
    (tmp_path / "right.py").write_text(problem.reference)
    (tmp_path / "wrong.py").write_text(problem.mistakes[0].source)
    for runtime, options, env in (("native", [], without_node), ("pyodide", ["--no-sandbox"], None)):
        arguments = [problem.slug, "right.py", "wrong.py", "--json", "--runtime", runtime, *options]
        done = installation.run("grade", *arguments, cwd=tmp_path, env=env)
        assert done.returncode == 1, done.stderr
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        assert [(r["runtime"], r["verdict"]) for r in reports] == [(runtime, "passed"), (runtime, "failed")]


def test_serve(installation, course, tmp_path, without_node, page):  # noqa: F811
    problem = course.problem("is-weights")
    with serve(tmp_path / "data", command=[installation.grader], cwd=tmp_path, env=without_node) as server:
        listed = server.client.get("/api/v1/problems").json()
        assert [entry["slug"] for entry in listed] == [*course.problems]
        assert server.submit(problem.slug, problem.reference)["verdict"] == "passed"
        page.route("**/api/v1/submissions*", lambda route: route.abort())
        assert Workspace(page, f"{server.url}/", problem.slug).run(problem.reference) == "passed"


def test_the_wheel_holds_every_file_of_the_package_and_the_course(tmp_path_factory):
    with zipfile.ZipFile(built_wheel(tmp_path_factory)) as wheel:
        names = set(wheel.namelist())

    def files(folder):
        paths = (path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file())
        return {
            str(path) for path in paths if not any(part.startswith((".", "__pyc")) for part in path.parts)
        }

    assert files("grader") - files("grader/static") <= names
    course = {"course.toml", *files("problems"), *files("reference"), *files("labs")}
    assert {name.removeprefix("grader/builtin/") for name in names if "/builtin/" in name} == course
    assert {"LICENSE", "NOTICES.md", "katex.min.js"} <= {name.rpartition("/")[2] for name in names}
