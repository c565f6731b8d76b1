"""A lab's earlier runs, and the files that it saves, in Chromium."""

import csv
import json

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from grader.course import load_course
from tests.labs.panel import Panel
from tests.support.browser import browser  # noqa: F401
from tests.support.classroom import enrol
from tests.support.labs import SCRIPT, SETTINGS, write_lab
from tests.support.runtime_page import file_host
from tests.support.server import serve
from tests.support.site import grader_site
from tests.support.workspace import axe_violations, new_context

pytestmark = pytest.mark.slow

KEY = "replay-lab:1:/:local:runs:count"
FORMULA = '=SUM(1, "2");@A1'
# Written as an author might, to test the CSV file.
FORMULAS = SETTINGS.replace('"The first"', f"'{FORMULA}'").replace('"Numbers"', '"-log β"')
ORANGE = (0xD5, 0x5E, 0x00)
HEIGHT_OF_COLOUR = """(colour) => {
    const canvas = document.querySelector(".lab canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const rows = new Set();
    for (let i = 0; i < data.length; i += 4)
        if (data[i + 3] > 128 && colour.every((part, j) => Math.abs(data[i + j] - part) < 24))
            rows.add(Math.floor(i / 4 / canvas.width));
    return rows.size;
}"""


def publish(folder, site, **lab):
    write_lab(folder, **lab)
    grader_site(site, "--course", folder)
    return load_course(folder)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("count")
    course = publish(folder / "course", folder / "site", settings=FORMULAS)
    with file_host(folder / "site") as (root, _):
        yield root, course


@pytest.fixture(scope="module")
def context(browser):  # noqa: F811
    """One profile, so that Python starts quickly after the first test."""
    with new_context(browser, color_scheme="light") as made:
        yield made


@pytest.fixture
def page(context):
    with context.new_page() as made:
        faults = []
        made.on("pageerror", lambda error: faults.append(error))
        yield made
        made.evaluate("localStorage.clear()")
        assert not faults


@pytest.fixture
def panel(page, published):
    opened = Panel(page, *published)
    opened.open("count")
    return opened


def run(panel, fields):
    panel.start(fields)
    panel.expect_state("finished")


def expect_runs(page, labels):
    expect(page.locator("th[scope=rowgroup]")).to_have_text(labels)


def saved(panel, button):
    with panel.page.expect_download() as download:
        panel.button(button).click()
    return download.value


def test_earlier_runs_stay_labelled_by_the_settings_that_differ(panel):
    page = panel.page
    run(panel, {"Step": 1})
    expect_runs(page, ["Run 1"])
    run(panel, {"Step": "2.0"})
    expect_runs(page, ["Run 2: Step = 2", "Run 1: Step = 1"])
    expect(page.locator(".median")).to_have_text(["1", "3", "1", "2"])
    samples = page.locator("[data-method=mean] path")
    expect(samples.first).to_have_css("stroke-dasharray", "none")
    expect(samples.last).to_have_css("stroke-dasharray", "8px, 4px")

    run(panel, {"Step": 2})
    expect_runs(page, ["Run 3: Step = 2", "Run 1: Step = 1"])
    for count in (4, 5, 6):
        run(panel, {"How many": count})
    labels = [f"Run {count}: How many = {count}" for count in (6, 5, 4, 3)]
    expect_runs(page, labels)
    page.reload()
    expect_runs(page, labels)

    page.set_viewport_size({"width": 360, "height": 640})
    page.wait_for_function("() => document.documentElement.scrollWidth === 360")
    assert page.locator(".lab-table").evaluate("table => table.scrollWidth === table.clientWidth")
    assert axe_violations(page) == []


def test_a_removed_run_leaves_the_plot_the_storage_and_other_tabs(panel, context):
    page = panel.page
    run(panel, {})
    page.get_by_label("Mean", exact=True).uncheck()
    run(panel, {"How many": 4})
    # Only the earlier run has the second method's colour.
    page.wait_for_function(f"colour => ({HEIGHT_OF_COLOUR})(colour) > 20", arg=list(ORANGE))
    with context.new_page() as other:
        other.goto(page.url)
        expect_runs(other, ["Run 2: How many = 4", "Run 1: How many = 3"])
        panel.button("Remove run 1").press("Enter")
        expect_runs(other, ["Run 2"])
    page.wait_for_function(f"colour => ({HEIGHT_OF_COLOUR})(colour) === 0", arg=list(ORANGE))
    expect(page.locator(".lab-findings")).to_be_focused()
    panel.button("Remove run 2").click()
    page.reload()
    expect(page.get_by_text("The curves will appear here")).to_be_visible()


def test_a_run_of_code_that_has_since_changed_says_so(panel):
    run(panel, {})
    panel.open("count", **{"the-mean": "def mean(values):\n    return max(values)\n"})
    run(panel, {})
    expect_runs(panel.page, ["Run 2", "Run 1: your earlier code"])


def test_stored_runs_outlive_changes_to_the_lab(page, tmp_path):
    folder, site = tmp_path / "course", tmp_path / "site"
    course = publish(folder, site)
    with file_host(site) as (root, _):
        panel = Panel(page, root, course)
        panel.open("count")
        run(panel, {})

        settings = SETTINGS.replace('"first"', '"start"').replace('"step"', '"stride"')
        script = SCRIPT.replace('"first"', '"start"').replace('"step"', '"stride"')
        publish(folder, site, settings=settings, script=script)
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        run(panel, {})
        expect_runs(page, ["Run 2: Step = 1", "Run 1: Step = not set; an earlier version of the lab"])
        expect(page.locator("[scope=row]")).to_have_text(["The first", "Mean", "Mean"])

        publish(folder, site, settings=SETTINGS.replace('"Numbers"', '"Minutes"'))
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        expect(page.get_by_text("The curves will appear here")).to_be_visible()


def test_damaged_records_are_left_out(panel):
    page = panel.page
    run(panel, {})
    [good] = json.loads(page.evaluate("key => localStorage[key]", KEY))
    curves = [None, {"x": [1]}, good["curves"]["mean"] | {"y": ["a", None, 1]}]
    damaged = [None, 7, {}, good | {"options": None}, *(good | {"curves": {"mean": c}} for c in curves)]
    for stored, labels in [("{", []), ('{"a": 1}', []), (json.dumps([*damaged, good]), ["Run 1"])]:
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [KEY, stored])
        page.reload()
        expect(panel.button("Run lab")).to_be_visible()
        expect_runs(page, labels)


def test_a_run_that_cannot_be_stored_is_shown_with_a_warning(panel):
    panel.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    run(panel, {})
    expect_runs(panel.page, ["Run 1"])
    expect(panel.page.locator(".lab").get_by_role("alert")).to_contain_text("could not store every run")


def test_each_person_sees_only_their_own_runs(page, tmp_path):
    write_lab(tmp_path / "course")
    people = {name: enrol(tmp_path / "data", name) for name in ("ada", "bob")}
    with serve(tmp_path / "data", tmp_path / "course") as server:
        panel = Panel(page, server.url + "/", None)

        def open_as(name):
            page.goto(people[name].link(server.url))
            with page.expect_navigation():
                page.get_by_role("button", name="Sign in").click()
            panel.open("count", solved=False)

        open_as("ada")
        run(panel, {})
        open_as("bob")
        expect(page.get_by_text("The curves will appear here")).to_be_visible()
        open_as("ada")
        expect_runs(page, ["Run 1"])


def test_the_data_is_saved_with_authors_text_as_text(panel):
    run(panel, {"How many": 1})
    panel.page.get_by_label("Sign").select_option("minus")
    run(panel, {"How many": 2})
    file = saved(panel, "Save data")
    assert file.suggested_filename == "count.csv"
    assert file.path().read_bytes().startswith(b"\xef\xbb\xbf")
    with file.path().open(encoding="utf-8-sig", newline="") as lines:
        header, *rows = csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC)
    assert header == [
        *["Run", "Method", "'-log β", "Median: Their $mean$ in $", "Lower quartile", "Upper quartile"],
        *["Seeds at this point", "How many", "Step", "Sign", "Seeds", "Remarks"],
    ]
    first = "'=SUM(1, \"2\");'@A1"
    assert rows == [
        [2, first, 1, -1, -2.5, -0.5, 3, 2, 1, "minus", 3, ""],
        [2, first, 2, -1, -2.5, -0.5, 3, 2, 1, "minus", 3, ""],
        [2, "Mean", 1, -1, -2.5, -0.5, 3, 2, 1, "minus", 3, ""],
        [2, "Mean", 2, -1.5, -3, -1, 3, 2, 1, "minus", 3, ""],
        [1, first, 1, 1, 0.5, 2.5, 3, 1, 1, "plus", 3, ""],
        [1, "Mean", 1, 1, 0.5, 2.5, 3, 1, 1, "plus", 3, ""],
    ]


def test_the_plot_is_saved_opaque_and_with_its_legend_in_either_theme(panel):
    page = panel.page
    run(panel, {"Step": 1})
    run(panel, {"Step": 2})
    page.evaluate("""() => {
        const { prototype } = CanvasRenderingContext2D, { fillText } = prototype;
        window.drawn = [];
        prototype.fillText = function (...given) { drawn.push(given[0]); fillText.apply(this, given); };
    }""")
    for background, colour in [((0xFF, 0xFF, 0xFF), ORANGE), ((0x17, 0x1A, 0x22), (0xFF, 0x93, 0x52))]:
        file = saved(panel, "Save plot")
        assert file.suggested_filename == "count.png"
        with file.path().open("rb") as png:
            pixels = np.rint(imread(png) * 255)
        assert (pixels[..., 3:] == 255).all()
        assert tuple(pixels[0, 0, :3]) == background
        coloured = (pixels[..., :3] == colour).all(axis=-1)
        assert coloured[:500].sum() > 500, "the curve"
        assert coloured[530:].sum() > 30, "its sample in the legend"
        page.get_by_role("button", name="theme").click()
    assert {"Counting", FORMULA, "Mean", "Run 2: Step = 2", "Run 1: Step = 1"} <= set(page.evaluate("drawn"))


def test_a_lab_runs_and_saves_offline(browser, tmp_path):  # noqa: F811
    course = publish(tmp_path / "course", tmp_path / "site")
    with new_context(browser, service_workers="allow") as context:
        with file_host(tmp_path / "site") as (root, _):
            panel = Panel(context.new_page(), root, course)
            panel.open("count")
            panel.page.locator("[data-offline=ready]").wait_for()
        context.new_cdp_session(panel.page).send("Network.clearBrowserCache")
        panel.page.reload()
        run(panel, {})
        assert saved(panel, "Save plot").path().read_bytes().startswith(b"\x89PNG")
        assert "The first" in saved(panel, "Save data").path().read_text(encoding="utf-8")
