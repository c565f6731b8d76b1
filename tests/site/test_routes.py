"""What each address holds, for whom."""

import gzip
import io
import json
import zipfile

import pytest

from grader.course import load_course
from grader.site import Site, View, render_markdown
from grader.site.markdown import first_example
from tests.support.site import edit, write_course

STAFF, STUDENTS = View(is_public=False), View(hidden=frozenset({"double"}))


def site_of(folder, **options):
    return Site(load_course(folder, strict=False), lambda problem: "{}", **options)


@pytest.mark.parametrize(
    "path",
    [
        "problems/shares/test_secret.py",
        "problems/shares/solution.json",
        "problems/shares/../../reference/shares/solution.py",
        "reference/shares/solution.py",
        "app/../../site/routes.py",
        "course.toml",
    ],
)
def test_the_courses_files_have_no_address(tmp_path, path):
    assert site_of(write_course(tmp_path)).get(path) is None


def test_a_statement_can_show_only_its_own_images(tmp_path):
    write_course(tmp_path)
    (tmp_path / "elsewhere.svg").write_text("<svg/>")
    edit(tmp_path / "problems/shares/statement.md", "![A", "![](test_secret.py) ![](../../elsewhere.svg) ![A")
    files = site_of(tmp_path).files()
    assert {path for path in files if path.startswith("problems/shares/")} == {
        f"problems/shares/{name}" for name in ("", "tests.json", "pie.svg")
    }
    assert "sandbox" in files["problems/shares/pie.svg"].headers["Content-Security-Policy"]


def test_an_early_view_is_never_cached_or_shown_to_the_next_visitor(tmp_path):
    site = site_of(write_course(tmp_path, opens="2999-01-01"))
    for path in ("", "problems/shares/", "problems/double/", "problems/double/tests.json", "labs/pie/"):
        assert site.get(path, STAFF, gzip=True).headers["Cache-Control"] == "no-store"
        students = site.get(path, STUDENTS)
        if path in ("", "problems/shares/"):
            assert b"double" not in students.body and students.headers["Cache-Control"] != "no-store"
        else:
            assert students is None


def test_compression_keeps_the_body(tmp_path):
    site = site_of(write_course(tmp_path))
    assert gzip.decompress(site.get("", gzip=True).body) == site.get("").body


def test_a_broken_problem_has_a_page_that_says_why(tmp_path):
    edit(write_course(tmp_path) / "problems/double/problem.toml", "difficulty", "dificulty")
    site = site_of(tmp_path, reload=True)
    assert all(b"dificulty" in site.get(path).body for path in ("", "problems/double/"))


def test_completions_describe_numpys_names(tmp_path):
    names = json.loads(site_of(write_course(tmp_path)).get("numpy.json").body)
    summaries = {name: summary for name, _, summary in names["numpy"]}
    assert summaries["cumsum"].startswith("Return the cumulative sum")
    assert summaries["exp"].startswith("Calculate the exponential")
    assert summaries["pi"] == ""


def test_markdown_lets_no_markup_through():
    html = render_markdown("<b>x</b> $a<b$ [y](javascript:z)\n\n$$<i>$$\n\n```nolanguage\n<u>\n```")
    assert not any(markup in html for markup in ("<b", "<i>", "<u>", "href"))


def test_the_first_example_loses_its_prompts_and_results():
    text = "```python\nno\n```\n```pycon\n>>> f(\n...   1)\n2\n>>> g()\n```\n```pycon\n>>> later\n```"
    assert first_example(text) == "f(\n  1)\ng()\n"


def test_provided_files_are_only_in_archives_that_problems_share(tmp_path):
    write_course(tmp_path, opens="2999-01-01")
    provided = {
        "provided/large.csv": "1,2\n" * 100_000,
        "problems/shares/provided/page.html": "<script></script>",
        "problems/double/provided/early.txt": "early",
    }
    for name, text in provided.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    site = site_of(tmp_path)
    everything, students = site.files(), site.files(STUDENTS)

    def archived(files):
        archives = [found.body for path, found in files.items() if path.startswith("files/")]
        names = [name for body in archives for name in zipfile.ZipFile(io.BytesIO(body)).namelist()]
        return sorted(name.removeprefix("provided/") for name in names if name.startswith("provided/"))

    assert archived(everything) == ["early.txt", "large.csv", "page.html"]
    assert archived(students) == ["large.csv", "page.html"]
    assert not [path for path in everything if "page.html" in path]
    for path in everything.keys() - students.keys():
        assert site.get(path, STUDENTS) is None
        assert site.get(path, STAFF).headers["Cache-Control"] == "no-store"
