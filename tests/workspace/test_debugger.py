"""The debugger's pane, in real Pyodide, with real keys and clicks. The code is model-written."""

import pytest
from playwright.sync_api import expect

from tests.support.forms_course import CLOCK, RAIN, TOTALS, write_course
from tests.support.problems import write_problem
from tests.support.runtime_page import file_host
from tests.support.site import grader_site
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

TESTS = """
    def test_short(solution):
        bins = solution.Bins(4)
        bins.add(1, 2.0)
        bins.add(3, 6.0)
        expect(bins.share(1), 0.25)

    def test_callback(solution):
        bins = solution.Bins(4)
        bins.apply(lambda index: index + 1.0)
        for index, share in enumerate(play(bins, [("share", index) for index in range(4)])):
            if index > 0:
                expect(share, (index + 1) / 10)

    def test_long(solution):
        bins = solution.Bins(4)
        bins.apply(lambda index: 0.0)
        list(play(bins, [("add", 2, 1.0)] * 20_000))
        expect(bins.share(2), 1)
"""
RIGHT = """\
import numpy as np

class Bins:
    def __init__(self, size):
        self.counts = np.zeros(size)

    def add(self, index, amount):
        self.counts[index] += amount

    def total(self):
        return self.counts.sum()

    def share(self, index):
        whole = self.total()
        return self.counts[index] / whole

    def apply(self, function):
        self.counts[:] = list(map(function, range(4)))
"""
WRONG = RIGHT.replace("whole = self.total()", "whole = self.total() + 1")


@pytest.fixture(scope="module")
def www(tmp_path_factory):
    folder = tmp_path_factory.mktemp("debugger")
    write_course(folder / "course", ["rain", "totals", "clock"])
    write_problem(folder / "course", TESTS, RIGHT, limits="cpu_seconds = 20")
    grader_site(folder / "www", "--course", folder / "course")
    return folder / "www"


@pytest.fixture(scope="module")
def site(www):
    with file_host(www) as (address, _):
        yield address


@pytest.fixture(scope="module")
def page(browser):
    with new_context(browser, viewport={"width": 1366, "height": 768}) as context:
        yield context.new_page()


@pytest.fixture
def bins(page, site):
    if page.url.endswith("/sample/"):
        return Debugging(page)
    return Debugging(page, site, "sample")


class Debugging(Workspace):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.pane = self.page.get_by_role("region", name="Debugger")
        self.narration = self.pane.locator(".narration")
        self.stack = self.pane.get_by_role("list", name="Call stack").get_by_role("listitem")

    def debug_failure(self, code, title=None):
        assert self.run(code) == "failed"
        failure = self.results.locator("details").filter(has_text=title).first
        if failure.get_attribute("open") is None:
            failure.locator("summary").click()
        failure.get_by_role("button", name="Step through").click()

    def debug_scratch(self, code, script):
        self.write(code)
        self.write(script, self.tab("Scratch").get_by_role("textbox", name="Scratch code"))
        self.button("Step through").click()
        expect(self.button("Step")).to_be_focused()

    def press(self, *keys, says):
        for key in keys:
            self.page.keyboard.press(key)
        self.says(says)

    def says(self, text):
        expect(self.narration).to_contain_text(text)

    def variable(self, name):
        return self.pane.locator(f'[data-name="{name}"]')

    def line(self, number):
        return self.pane.get_by_role("option").nth(number - 1)


def test_opens_at_the_failing_call_and_steps_by_keyboard(bins):
    bins.debug_failure(WRONG, "Short")
    bins.says("Bins.share is called with index = 1.")
    expect(bins.variable("self.counts")).to_contain_text("array (4,) float64")
    expect(bins.variable("self.counts").locator(".text")).to_have_text(["0.0", "2.0", "0.0", "6.0"])
    bins.press("ArrowRight", "ArrowRight", says="Bins.total is called.")
    expect(bins.stack).to_have_text(["script line 4", "Bins.share line 14", "Bins.total line 10"])
    bins.press("Shift+ArrowUp", says="Bins.total returns 8.0.")
    bins.press("Shift+ArrowUp", says="Line 14 set whole = 9.0. Line 15 runs next.")
    bins.says("self.counts[index] is 2.0.")
    expect(bins.line(15)).to_have_attribute("aria-current", "step")
    bins.press("Shift+ArrowLeft", says="Line 14 runs next.")
    expect(bins.variable("whole")).to_have_count(0)
    bins.press("Shift+ArrowRight", "ArrowRight", says="Bins.share returns 0.2222222222222222.")
    expect(bins.pane.get_by_role("region", name="Printed so far")).to_have_count(0)
    bins.press("End", says="The run has ended.")
    expect(bins.pane.get_by_role("region", name="Printed so far")).to_contain_text("0.2222222222222222")
    bins.press("Home", says="Line 1 runs next.")

    bins.pane.get_by_role("listbox").focus()
    bins.press(*["ArrowDown"] * 7, "Enter", "Enter", "ArrowRight", says="self.counts[3] from 0.0 to 6.0")
    expect(bins.pane.locator(".cells [data-changed] s")).to_have_text(["0.0"])
    assert axe_violations(bins.page) == []

    bins.page.keyboard.press("Escape")
    expect(bins.pane).to_have_count(0)
    expect(bins.page.get_by_role("tabpanel", name="Problem")).to_be_visible()
    expect(bins.button("Step through").first).to_be_focused()


def test_a_caller_can_be_looked_at_without_losing_the_place(bins):
    bins.debug_failure(WRONG, "Short")
    bins.line(11).click()
    bins.stack.nth(1).get_by_role("button").click()
    expect(bins.variable("index")).to_contain_text("1")
    expect(bins.line(14)).to_have_attribute("aria-current", "step")
    bins.button("Step").click()
    bins.says("Bins.total returns 8.0.")


def test_says_when_the_code_has_changed_and_records_it_again(bins):
    bins.debug_failure(WRONG, "Short")
    bins.button("Edit line 13").click()
    expect(bins.editor).to_be_focused()
    expect(bins.pane).not_to_contain_text("has changed")
    bins.write(RIGHT)
    expect(bins.pane).to_contain_text("Your code has changed since this recording.")
    expect(bins.line(14)).to_contain_text("+ 1")
    bins.button("Record again").click()
    expect(bins.button("Step")).to_be_focused()
    bins.press("Shift+ArrowUp", says="Bins.share returns 0.25.")
    expect(bins.pane).not_to_contain_text("has changed")


def test_a_failure_with_no_script_runs_its_test_and_opens_at_the_blamed_call(bins):
    bins.debug_failure(WRONG, "Callback")
    expect(bins.pane).to_contain_text("The whole test was run.")
    bins.says("Bins.share is called with index = 1.")
    bins.press("End", says="Bins.share returns 0.36")
    bins.button("Go to the failing call").click()
    bins.says("index = 1.")
    bins.write(RIGHT)
    bins.button("Record again").click()
    expect(bins.pane).to_contain_text("The test passed this time.")


def test_opens_at_the_failing_call_after_more_set_up_than_a_recording_holds(bins):
    bins.debug_failure(WRONG, "Long")
    bins.says("Bins.share is called with index = 2.")
    expect(bins.variable("self.counts")).to_contain_text("20000.0")
    expect(bins.pane).to_contain_text("20,003 earlier calls")
    bins.button("Show the start").click()
    bins.says("Line 1 runs next.")


def test_an_endless_loop_is_cut_short_and_its_last_step_has_its_variables(bins):
    bins.debug_scratch("def spin():\n    turns = 0\n    while True:\n        turns += 1\n", "spin()")
    expect(bins.pane).to_contain_text("The recording stops after 50,000 steps.")
    bins.press("End", "ArrowLeft", says="Line 4 set turns from 24996 to 24997.")
    assert bins.run(RIGHT) == "passed"


def test_an_operation_that_never_ends_keeps_the_steps_before_it(bins):
    bins.debug_scratch("def hang():\n    size = 3\n    return sum(iter(int, 1))\n", "hang()")
    expect(bins.pane).to_contain_text("Python stopped answering.")
    bins.says("Line 2 set size = 3. Line 3 runs next.")
    assert bins.run(RIGHT) == "passed"


def test_running_the_tests_does_not_wait_for_a_recording(bins):
    bins.write(RIGHT)
    bins.write("import time\ntime.sleep(1000)", bins.tab("Scratch").get_by_role("textbox"))
    bins.button("Step through").click()
    expect(bins.button("Stop recording")).to_be_visible()
    assert bins.run(RIGHT + "# again\n") == "passed"
    expect(bins.pane).to_contain_text("Stopped.")


def test_code_that_takes_another_path_when_run_again_shows_no_wrong_variables(bins):
    code = "import os\ndef f():\n    for n in os.urandom(2000):\n        if n % 2:\n            odd = n\n"
    bins.debug_scratch(code, "f()")
    bins.page.keyboard.press("End")
    expect(bins.pane).to_contain_text("the code took another path")


def test_goes_to_the_first_nan_and_to_the_exception_and_shows_text_as_text(bins):
    markup = "<img src=x onerror=alert(1)>"
    bins.debug_scratch(RIGHT, f"note = '{markup}'\nbins = Bins(2)\nbins.share(0)\nbins.share(7)")
    bins.says("Line 1 of the script runs next.")
    bins.press("ArrowRight", says=markup)
    expect(bins.pane).to_contain_text("Line 15 made the first NaN, in self.counts[index] / whole.")
    bins.button("Go to the NaN").click()
    expect(bins.line(15)).to_have_attribute("aria-current", "step")
    expect(bins.variable("whole")).to_contain_text("0.0")
    bins.button("Go to the exception").click()
    bins.says("Line 15 raises IndexError: index 7 is out of bounds")
    assert axe_violations(bins.page) == []


def test_the_scratch_section_that_has_the_cursor_is_recorded(bins):
    bins.debug_scratch(RIGHT, "Bins(1)\n# Try it (runs by itself)\nBins(2)")
    bins.says("Line 3 of the script runs next.")
    bins.page.get_by_role("textbox", name="Scratch code").press("ControlOrMeta+Home")
    bins.button("Step through").click()
    bins.says("Line 1 of the script runs next.")


def test_code_that_does_not_parse_says_so(bins):
    bins.write("def f(:\n")
    bins.tab("Scratch").get_by_role("button", name="Step through").click()
    expect(bins.pane).to_contain_text("None of your lines ran")
    expect(bins.pane).to_contain_text("SyntaxError")


def test_a_program_is_stepped_through_on_the_failing_input(page, site):
    totals = Debugging(page, site, "totals")
    totals.debug_failure(TOTALS.replace("+=", "="))
    totals.says("Line 1 runs next.")
    totals.line(4).click()
    totals.press("Enter", says="Line 3 set total from 1 to 2.")
    expect(totals.pane.get_by_role("region", name="Printed so far").locator("pre")).to_have_text("1")


def test_a_shared_test_opens_at_its_last_call(page, site):
    clock = Debugging(page, site, "clock")
    clock.debug_failure(CLOCK.replace("hour % HOURS", "hour"))
    clock.says("show is called with hour = 25.")
    clock.tab("Scratch")
    clock.write("show(3)", page.get_by_role("textbox", name="Scratch code"))
    clock.button("Step through").click()
    clock.says("Line 1 of the script runs next.")
    clock.press("ArrowRight", says="show is called with hour = 3.")


def test_provided_code_runs_but_is_not_stepped_into(page, site):
    rain = Debugging(page, site, "rain")
    rain.debug_failure(RAIN.replace("to_mm(sum", "1 + to_mm(sum"))
    rain.says("total is called.")
    rain.press("Shift+ArrowUp", says="total returns 77.1")


def test_on_a_phone_the_controls_the_line_and_the_variables_are_in_view_offline(browser, www):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    with new_context(browser, service_workers="allow", **phone) as context:
        page, fetched = context.new_page(), []
        page.on("request", lambda request: fetched.append(request.url))
        with file_host(www) as (address, _):
            bins = Debugging(page, address, "sample")
            page.locator("[data-offline=ready]").wait_for(state="attached")
        assert not [url for url in fetched if "/Debugger-" in url]
        bins.debug_failure(WRONG, "Short")
        for _ in range(2):
            bins.button("Over").tap()
        bins.says("Line 14 set whole = 9.0.")
        for part in (bins.button("Step"), bins.line(15), bins.variable("whole")):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert [url for url in fetched if "/Debugger-" in url]
