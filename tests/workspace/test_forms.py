"""Provided files, rules, programs, shared suites and packages, on a static site's pages."""

import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.faulty_host import faulty_host, status
from tests.support.forms_course import CLOCK, MARKUP, RAIN, RAIN_FILES, ROUTES, TOTALS, write_course
from tests.support.site import grader_site
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    return folder / "www", grader_site(folder / "www", "--course", write_course(folder / "course")).stderr


@pytest.fixture(scope="module")
def host(published):
    with faulty_host(published[0]) as started:
        yield started


@pytest.fixture(scope="module")
def page(browser):
    """One profile for the tests that need Python, so that it is downloaded once."""
    with new_context(browser) as made:
        yield made.new_page()


@pytest.fixture
def without_python(browser):
    with new_context(browser, python=False) as made:
        yield made.new_page()


def open_file(workspace, name):
    workspace.page.get_by_role("combobox", name="All provided files").select_option(label=name)
    return workspace.page.get_by_role("tabpanel", name=name)


def saved_by(workspace, button):
    with workspace.page.expect_download() as download:
        workspace.button(button).click()
    return download.value


def scratch_output(workspace, text, box="Scratch code"):
    workspace.write(text, workspace.page.get_by_role("textbox", name=box))
    workspace.button("Run scratch").click()
    return workspace.page.get_by_role("log")


def test_provided_files_are_read_only_tabs(without_python, host):
    page = without_python
    workspace = Workspace(page, host.url, "rain")
    workspace.write("# mine")
    page.get_by_role("tab", name="solution.py").focus()
    page.keyboard.press("ArrowRight")
    viewer = page.get_by_role("textbox", name="units.py")
    expect(viewer.locator(".code-keyword").first).to_have_text("def")
    expect(workspace.editor).to_be_hidden()
    viewer.click()
    page.keyboard.type("typed\n")
    page.keyboard.press("Backspace")
    expect(viewer).to_have_text("def to_mm(inches):    return 25.4 * inches")
    assert axe_violations(page) == []

    expect(open_file(workspace, "<b>é #1?.html")).to_contain_text(MARKUP)
    assert not page.evaluate("'injected' in window")
    expect(open_file(workspace, "latin.txt")).to_contain_text("not UTF-8")
    expect(open_file(workspace, "long.csv")).to_contain_text("Only the first 256 KiB")
    expect(open_file(workspace, "weights.bin")).to_contain_text("not a text file")
    assert saved_by(workspace, "Download").path().read_bytes() == RAIN_FILES["weights.bin"]

    workspace.button("Skip to the editor").press("Enter")
    expect(workspace.editor).to_be_focused()
    workspace.expect_code("# mine")


def test_a_phone_has_room_for_the_tabs(without_python, host):
    without_python.set_viewport_size({"width": 360, "height": 700})
    workspace = Workspace(without_python, host.url, "rain")
    expect(open_file(workspace, "data/rain 2024.csv").get_by_role("textbox")).to_have_text("12")
    assert without_python.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("slug", "code", "typed", "printed"),
    [
        ("rain", RAIN, "round(total())", "76"),
        ("clock", CLOCK, "show(25)", "01:00"),
        ("totals", TOTALS, "2\n4\n5", "9"),
    ],
    ids=["provided", "package", "program"],
)
def test_the_downloaded_exercise_runs_as_its_note_says(
    without_python, host, tmp_path, slug, code, typed, printed
):
    workspace = Workspace(without_python, host.url, slug)
    workspace.write(code)
    zipfile.ZipFile(saved_by(workspace, "Download the exercise").path()).extractall(tmp_path)
    folder = tmp_path / slug
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    note = (folder / ("README-2.md" if slug == "rain" else "README.md")).read_text()
    if slug == "rain":
        assert files == {*RAIN_FILES, "README-2.md", "statement.md", "solution.py"}
        assert "**Not allowed:** `sorted`" in (folder / "statement.md").read_text()
        assert (folder / "data/rain 2024.csv").read_bytes() == RAIN_FILES["data/rain 2024.csv"]
    install, run = (line.split()[1:] for line in note.splitlines() if line.startswith("    python"))
    assert install == ["-m", "pip", "install", "numpy"]
    done = subprocess.run(
        [sys.executable, *run], cwd=folder, input=typed + "\n", capture_output=True, text=True
    )
    assert printed in done.stdout, done.stderr


def test_files_that_fail_to_download_are_asked_for_again(without_python, host):
    workspace = Workspace(without_python, host.url, "totals")
    host.fail("/files/", status(404))
    workspace.button("Download the exercise").click()
    expect(without_python.locator(".heading [role=alert]")).to_contain_text("could not be downloaded")
    assert saved_by(workspace, "Download the exercise").suggested_filename == "totals.zip"


def test_rules_are_stated_and_a_breach_is_marked_at_its_line(page, host):
    workspace = Workspace(page, host.url, "rain")
    expect(page.get_by_role("region", name="Rules")).to_contain_text(
        "Not allowed: sorted, the method .sort(), numpy.sum and while loops."
    )
    workspace.write(RAIN.replace("float, lines", "float, sorted(lines)"))
    workspace.tab("units.py")
    workspace.button("Run tests").click()
    assert workspace.verdict() == "invalid"
    expect(workspace.results.get_by_role("heading")).to_have_text("Your code breaks a rule")
    expect(workspace.editor.locator(".cm-fault-line")).to_contain_text("sorted(lines)")


def test_provided_files_reach_tests_and_scratch_with_one_download(page, host):
    workspace = Workspace(page, host.url, "rain")
    assert workspace.run(RAIN.replace("sum(", "max(")) == "failed"
    workspace.button("Try it").click()
    expect(page.get_by_role("log")).to_have_text("50.8")
    expect(scratch_output(workspace, "import units\nunits.to_mm(1)")).to_have_text("25.4")

    # Stop ends the worker, and the next one needs the files too.
    expect(scratch_output(workspace, "print('go')\nwhile True: pass")).to_have_text("go")
    workspace.button("Stop").click()
    assert workspace.run(RAIN) == "passed"
    workspace.tab("units.py")
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    archives = [name for name in fetched if name.endswith(".zip")]
    assert len(archives) == len(set(archives)) == 2


def test_a_programs_failure_shows_its_input_and_can_be_tried(page, host):
    workspace = Workspace(page, host.url, "totals")
    assert workspace.run(TOTALS.replace("+=", "=")) == "failed"
    expect(workspace.results.locator(".input pre")).to_have_text("3\n1\n2\n4")
    expect(workspace.results.locator(".expected mark")).to_have_text(["3", "7"])
    assert axe_violations(page) == []
    workspace.button("Try it").click()
    expect(page.get_by_role("log")).to_have_text("1\n2\n4")
    expect(page.get_by_role("textbox", name="Standard input")).to_be_focused()
    expect(scratch_output(workspace, "2\n8\n", "Standard input")).to_contain_text("past the end of the input")
    assert axe_violations(page) == []
    workspace.tab("Code")
    expect(scratch_output(workspace, "total")).to_contain_text("choose Input")


def test_a_shared_suite_and_scratch_import_the_file_by_its_name(page, host):
    workspace = Workspace(page, host.url, "clock")
    expect(page.get_by_role("tab", name="timing/clock.py")).to_be_visible()
    assert workspace.run(CLOCK.replace("% HOURS", "")) == "failed"
    expect(workspace.results.locator(".difference")).to_contain_text("- 25:00")
    expect(workspace.results).to_contain_text("hour=25")
    workspace.tab("Scratch")
    output = scratch_output(workspace, "from timing import clock\nclock.show is show\nshow(None)")
    expect(output).to_contain_text("True")
    expect(output).to_contain_text('File "timing/clock.py", line 4')
    assert workspace.run(CLOCK) == "passed"


def test_packages_and_provided_files_work_offline(browser, published):
    with new_context(browser, service_workers="allow") as context:
        page = context.new_page()
        with faulty_host(published[0]) as host:
            # A page that loads no Python makes the copy too.
            Workspace(page, host.url, "gamma")
            page.locator("[data-offline=ready]").wait_for()
        workspace = Workspace(page, host.url, "routes")
        assert workspace.run(ROUTES) == "passed"
        workspace.tab("Scratch")
        expect(scratch_output(workspace, "len(nx.path_graph(7))")).to_have_text("7")
        workspace = Workspace(page, host.url, "clock")
        expect(workspace.tab("ticks.py")).to_contain_text("HOURS = 24")
        assert saved_by(workspace, "Download the exercise").suggested_filename == "clock.zip"


def test_the_site_and_its_command_say_what_cannot_run(page, host, published):
    warnings = " ".join(published[1].split())
    assert "no test of gamma can run there. A browser lacks scipy." in warnings
    assert "no test of exam can run there. It has only secret tests." in warnings
    assert warnings.count("Warning") == 2

    workspace = Workspace(page, host.url, "gamma")
    expect(workspace.results).to_contain_text("This site cannot run this problem. It needs scipy")
    assert workspace.run("pass") == "grader_error"
    expect(workspace.results).to_contain_text("Download the exercise")
    expect(workspace.tab("Scratch")).to_contain_text("Python in the browser does not have")
    note = zipfile.ZipFile(saved_by(workspace, "Download the exercise").path()).read("gamma/README.md")
    assert b"pip install numpy scipy" in note

    workspace = Workspace(page, host.url, "exam")
    expect(workspace.results).to_contain_text("they are all secret")
    workspace.tab("Scratch")
    expect(scratch_output(workspace, "import facts\nfacts.ANSWER")).to_have_text("42")
