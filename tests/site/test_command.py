"""`grader site`: what it publishes, and what it leaves alone."""

import gzip
import io
import json
import zipfile

import pytest

from tests.support.site import edit, grader_site, write_course

pytestmark = pytest.mark.slow


@pytest.fixture
def course(tmp_path):
    return write_course(tmp_path / "course")


def published(folder):
    """Every byte of the site, with its compressed files unpacked."""
    bodies = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return b"".join(map(unpacked, bodies))


def unpacked(body):
    if body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        return b"".join(map(archive.read, archive.namelist()))
    return gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body


def test_no_secret_is_published_and_references_only_on_request(course, tmp_path):
    www = tmp_path / "www"
    grader_site(www, "--course", course, "--solutions")
    with_solutions = published(www)
    assert b"only_in_the_reference" in with_solutions

    grader_site(www, "--course", course)
    without = published(www)
    assert b"Three parts add up to 1" in without
    assert b"only_in_the_reference" not in without and b"Broadcasting does the rest" not in without
    for secret in (
        b"only_in_the_secret_test",
        b"only_in_the_mistake",
        b"only_in_the_accepted",
        bytes(tmp_path),
    ):
        assert secret not in with_solutions and secret not in without


def test_nothing_of_a_problem_is_published_before_it_opens(tmp_path):
    course = write_course(tmp_path / "course", opens="2999-01-01")
    done = grader_site(tmp_path / "www", "--course", course, "--solutions")
    assert "Left out until they open; run this again then: double" in done.stderr
    everything = published(tmp_path / "www")
    for trace in (b"Twice as much", b"problems/double", b"Two and two", b"A shrinking slice"):
        assert trace not in everything


@pytest.mark.parametrize(("due", "released"), [("2999-01-01", False), ("2001-01-01", True)])
def test_a_reference_waits_for_its_assignment_to_close(tmp_path, due, released):
    grader_site(tmp_path / "www", "--course", write_course(tmp_path / "course", due=due), "--solutions")
    assert (tmp_path / "www/problems/shares/solution.json").exists()
    assert (tmp_path / "www/problems/double/solution.json").exists() == released


def test_a_deployment_removes_its_own_old_files_and_no_others(course, tmp_path):
    www = tmp_path / "www"
    www.mkdir()
    (www / "CNAME").write_text("mine")
    (tmp_path / "outside").write_text("mine too")
    grader_site(www, "--course", course)
    record = json.loads((www / ".replay-lab-site.json").read_text())
    (www / ".replay-lab-site.json").write_text(json.dumps({"files": [*record["files"], "../outside"]}))

    grader_site(www, "--course", write_course(course, opens="2999-01-01"))
    assert not (www / "problems/double").exists()
    assert (www / "CNAME").read_text() == "mine" and (tmp_path / "outside").exists()


def test_an_unfit_folder_is_refused_and_unchanged(course, tmp_path):
    www = tmp_path / "www"
    www.mkdir()
    (www / "index.html").write_text("My home page")
    assert "index.html is not from `grader site`" in grader_site(www, "--course", course, status=2).stderr
    assert [path.read_text() for path in www.iterdir()] == ["My home page"]
    assert "is a file" in grader_site(www / "index.html", "--course", course, status=2).stderr
    for folder in (course, tmp_path):
        assert "would publish its secret tests" in grader_site(folder, "--course", course, status=2).stderr


def test_a_broken_course_writes_nothing(course, tmp_path):
    edit(course / "problems/shares/test_hidden.py", "import numpy as np", "import nowhere")
    assert "test_hidden.py:1" in grader_site(tmp_path / "www", "--course", course, status=2).stderr
    assert not (tmp_path / "www").exists()
