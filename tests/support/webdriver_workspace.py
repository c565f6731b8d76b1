"""A problem's page in Firefox or WebKit, driven with real keys and clicks."""

from selenium.webdriver import Keys

EDITOR = '[role=textbox][aria-label="Your code"]'
RESULTS = "section[aria-label=Results]"
LINES = """(editor) =>
    [...document.querySelectorAll(`${editor} .cm-line`)].map((line) => line.textContent).join("\\n")"""
# A stored boot can be read only once its transaction is done.
BOOT_IS_SAVED = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("replay-lab-runtime"));
    return done(database.transaction("boots").objectStore("boots").count());
}"""
IS_IN_HISTORY = """async (text) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const { name } = (await indexedDB.databases()).find(({ name }) => name.startsWith("replay-lab:"));
    const database = await done(indexedDB.open(name));
    const entries = await done(database.transaction("history").objectStore("history").getAll());
    return entries.some(({ code, report }) => report && code.includes(text));
}"""


class Workspace:
    def __init__(self, browser, root=None, slug="shares"):
        self.browser = browser
        if root:
            browser.goto(f"{root}problems/{slug}/")
        browser.wait_for(EDITOR)

    def write(self, code):
        """Types over what is there. The code must fit the editor, which draws only the lines in view."""
        self.browser.click(EDITOR)
        first, *others = code.split("\n")
        keys = [Keys.CONTROL + "a", Keys.BACKSPACE, *first]
        for line in others:
            # The line is typed over the editor's own indentation.
            keys += [Keys.RETURN, Keys.SHIFT + Keys.HOME, *line]
        self.browser.press(*keys)
        self.expect_code(code)

    def expect_code(self, code):
        same = f"(editor, code) => ({LINES})(editor).trimEnd() === code.trimEnd()"
        self.browser.wait_until(same, EDITOR, code)

    def verdict(self):
        return self.browser.attribute("[data-verdict]", "data-verdict")

    def results(self):
        return self.browser.text(RESULTS)

    def run(self, code, button="Run tests"):
        self.write(code)
        self.browser.click_button(button)
        return self.verdict()

    def submit(self, code):
        return self.run(code, "Submit")

    def wait_for_python(self):
        self.browser.wait_for("[data-python=ready]")


def sign_in(browser, link):
    """With a student's own link, from `Member.link`."""
    browser.goto(link)
    with browser.navigating():
        browser.click_button("Sign in")
