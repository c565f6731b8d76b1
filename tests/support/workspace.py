"""A problem's page, driven as a student would drive it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import TIMEOUT_MS

AXE = Path(__file__).resolve().parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=TIMEOUT_MS)


class Workspace:
    def __init__(self, page, root=None, slug="shares"):
        self.page = page
        self.editor = page.get_by_role("textbox", name="Your code")
        self.results = page.get_by_role("region", name="Results")
        if root:
            page.goto(f"{root}problems/{slug}/")
            self.editor.wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        """Selects a tab, and returns its panel."""
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("tabpanel", name=name)

    def write(self, code, editor=None):
        (editor or self.editor).focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def expect_code(self, code):
        self.editor.wait_for()
        lines = "editor => [...editor.querySelectorAll('.cm-line')].map(line => line.textContent).join('\\n')"
        for _ in range(200):
            if self.editor.evaluate(lines) == code:
                break
            self.page.wait_for_timeout(100)
        assert self.editor.evaluate(lines) == code

    def verdict(self):
        return self.page.locator("[data-verdict]").get_attribute("data-verdict")

    def run(self, code, button="Run tests"):
        self.write(code)
        self.button(button).click()
        return self.verdict()

    def submit(self, code):
        return self.run(code, "Submit")

    def reload(self):
        self.page.reload()
        self.editor.wait_for()

    def wait_for_python(self):
        self.page.locator("[data-python=ready]").wait_for()


def new_context(browser, *, python=True, **options):
    """Without `python` the runtime's download never answers, which spares the processor."""
    context = browser.new_context(**{"service_workers": "block", **options})
    context.set_default_timeout(TIMEOUT_MS)
    if not python:
        withhold_python(context)
    return context


def withhold_python(context):
    context.add_init_script("""
        const download = fetch;
        const released = new Promise((resolve) => (window.releasePython = resolve));
        window.fetch = async (address, options) => {
            if (String(address).includes("/runtime/")) await released;
            return download(address, options);
        };
    """)


def axe_violations(page):
    """In both themes."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    found = []
    for _ in range(2):
        page.get_by_role("button", name="theme").dispatch_event("click")
        theme = page.locator("html").get_attribute("data-theme")
        for violation in page.evaluate("axe.run({ iframes: false }).then(report => report.violations)"):
            found += [
                (theme, violation["id"], node["html"], node["failureSummary"]) for node in violation["nodes"]
            ]
    return found
