"""A lab's page, driven as a student would drive it."""

from grader.labs import load_labs

# Stores code as a run that passed does, so that each test need not solve its lab's problems.
STORE_PASSES = """async (passes) => {
    const settled = (request, event) => new Promise((done) => request.addEventListener(event, done));
    while (!(await indexedDB.databases()).some(({ name }) => name === "replay-lab:/"))
        await new Promise((done) => setTimeout(done, 50));
    const opening = indexedDB.open("replay-lab:/");
    await settled(opening, "success");
    const transaction = opening.result.transaction("passes", "readwrite");
    for (const [slug, code] of Object.entries(passes))
        transaction.objectStore("passes").put({ code, onServer: false }, ["local", slug]);
    await settled(transaction, "complete");
}"""


class Panel:
    def __init__(self, page, root, course):
        self.page, self.root, self.course = page, root, course

    def open(self, name, solved=True, **replaced):
        if solved:
            # The list opens the browser's database, and starts no Python.
            self.page.goto(self.root)
            slugs = load_labs(self.course)[name].problems
            self.page.evaluate(STORE_PASSES, {s: self.course.problem(s).reference for s in slugs} | replaced)
        self.page.goto(f"{self.root}labs/{name}/")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def start(self, fields):
        for label, value in fields.items():
            self.page.get_by_label(label, exact=True).fill(str(value))
        self.button("Run lab").click()

    def expect_state(self, state, timeout=None):
        self.page.locator(".lab[data-run]:not([data-run=running])").wait_for(timeout=timeout)
        assert self.page.locator(".lab").get_attribute("data-run") == state, self.page.inner_text(".lab")

    def medians(self):
        """Of the latest run."""
        return {
            row.get_attribute("data-method"): float(row.locator(".median").inner_text().replace(",", ""))
            for row in self.page.locator(".lab-figures tbody").first.locator("[data-method]").all()
        }
