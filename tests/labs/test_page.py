"""The built-in labs on a static site, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect

from grader.labs import load_labs
from tests.labs.panel import Panel
from tests.support.browser import browser  # noqa: F401
from tests.support.labs import finals, run_lab
from tests.support.problems import IMPORTS
from tests.support.runtime_page import file_host
from tests.support.site import grader_site
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

HAS_COLOUR = """(colour) => {
    const canvas = document.querySelector(".lab canvas");
    const data = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    return data.some((_, i) => i % 4 === 0 && colour.every((part, j) => data[i + j] === part));
}"""
SECOND_COLOUR = [0xD5, 0x5E, 0x00]


@pytest.fixture(scope="module")
def host(course, tmp_path_factory):
    """The real labs and references. Their problems get one trivial test, which is quick to prepare."""
    root = tmp_path_factory.mktemp("course")
    shutil.copytree(course.root / "labs", root / "labs")
    (root / "course.toml").write_text('title = "Labs"')
    for slug in {slug for lab in load_labs(course).values() for slug in lab.problems}:
        problem = course.problem(slug)
        files = {
            f"problems/{slug}/statement.md": f"# {problem.title}",
            f"problems/{slug}/starter.py": problem.starter,
            f"problems/{slug}/test_hidden.py": IMPORTS + "def test_loads(solution):\n    pass",
            f"reference/{slug}/solution.py": problem.reference,
        }
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
    site = tmp_path_factory.mktemp("static") / "site"
    grader_site(site, "--course", root)
    with file_host(site) as served:
        yield served


@pytest.fixture(scope="module")
def context(browser):  # noqa: F811
    """One profile, so that Python starts quickly after the first test."""
    with new_context(browser, color_scheme="light") as made:
        yield made


@pytest.fixture
def panel(context, host, course):
    with context.new_page() as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        yield Panel(page, host[0], course)
        assert not faults


def test_solving_a_problem_unlocks_its_method(browser, host, course):  # noqa: F811
    root, requested = host
    with new_context(browser, color_scheme="light") as context:
        page = context.new_page()
        panel = Panel(page, root, course)
        panel.open("cliffwalk", solved=False)
        expect(page.get_by_label("Greedy")).to_be_disabled()
        page.locator(".lab").get_by_role("link", name=course.problem("greedy-queue").title).click()
        assert Workspace(page).run(course.problem("greedy-queue").reference) == "passed"

        page.go_back()
        expect(page.get_by_label("Greedy")).to_be_checked()
        expect(page.get_by_label("Proportional")).to_be_disabled()
        requested.clear()
        panel.start({"Longest chain": 5, "Seeds": 3})
        panel.expect_state("finished")
        assert panel.medians() == finals(run_lab(course, "cliffwalk", ["uniform", "greedy"], n=5, seeds=3))
        page.wait_for_function(HAS_COLOUR, arg=SECOND_COLOUR)
        assert any("Plot" in path for path in requested), "the plotting library waits for a run"
        assert axe_violations(page) == []


def test_the_plot_grows_during_a_run_and_stop_keeps_it(panel):
    panel.open("pusher")
    panel.start({})
    expect(panel.page.get_by_role("img", name="After relabelling")).to_be_visible()
    panel.page.wait_for_function(HAS_COLOUR, arg=SECOND_COLOUR)
    expect(panel.page.get_by_role("progressbar", name="Progress of the run")).to_be_visible()
    panel.button("Stop").click()
    panel.expect_state("stopped")
    assert list(panel.medians()) == ["ddpg", "her"]
    assert axe_violations(panel.page) == []

    panel.page.get_by_label("DDPG with HER").uncheck()
    panel.start({"Training cycles": 1})
    panel.expect_state("finished")
    assert list(panel.medians()) == ["ddpg"]
    expect(panel.page.get_by_role("img", name="After relabelling")).to_have_count(0)


def test_a_lab_waits_for_its_problems_and_then_agrees_with_a_native_run(panel, course):
    panel.open("pendulum-sac", solved=False)
    expect(panel.button("Run lab")).to_be_disabled()
    expect(panel.page.get_by_text("Still to solve")).to_have_count(9)
    panel.open("pendulum-sac")
    panel.page.get_by_label("Reward noise").select_option("sparse")
    panel.start({"Episodes": 1, "Updates per step": 0.05})
    panel.expect_state("finished")
    native = run_lab(course, "pendulum-sac", seeds=1, episodes=1, updates_per_step=0.05, noise="sparse")
    assert panel.medians() == pytest.approx(finals(native), rel=0.02)


def test_a_bad_value_starts_nothing_and_a_solutions_fault_is_shown_as_text(panel):
    raises = "def sample_goals(*arguments):\n    raise ValueError('<img src=x>')"
    panel.open("bit-flip", **{"her-goal-strategies": raises})
    panel.start({"Bits": 1000})
    expect(panel.page.locator("input:user-invalid")).to_have_count(1)
    expect(panel.page.locator(".lab[data-run]")).to_have_count(0)

    panel.start({"Bits": 3})
    panel.expect_state("failed")
    fault = panel.page.locator(".lab").get_by_role("alert")
    expect(fault).to_contain_text("The solution of her-goal-strategies failed at line 2")
    expect(fault).to_contain_text("ValueError: <img src=x>")


def test_the_default_runs_show_what_the_labs_are_about(panel):
    def run(name):
        panel.open(name)
        panel.start({})
        panel.expect_state("finished", timeout=600_000)
        return panel.medians()

    updates = run("cliffwalk")
    assert updates["proportional"] <= updates["uniform"] / 5
    success = run("bit-flip")
    assert success["dqn"] < 0.1
    assert success["her"] >= 0.9
