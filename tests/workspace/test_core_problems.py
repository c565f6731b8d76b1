"""The six core problems, from a real server: graded in the browser alone, then by the server."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.server import serve
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

CORE = [
    "per-probabilities",
    "is-weights",
    "sum-tree",
    "ere-cutoff",
    "her-apply-hindsight",
    "per-equivalent-loss",
]


@pytest.fixture(scope="module")
def root(tmp_path_factory, course):
    """The built-in course less its other problems, which the server would spend time warming."""
    folder = tmp_path_factory.mktemp("core")
    for slug in CORE:
        for part in ("problems", "reference"):
            shutil.copytree(course.root / part / slug, folder / part / slug)
    shutil.copy(course.root / "course.toml", folder)
    with serve(tmp_path_factory.mktemp("data"), folder) as server:
        yield server.url + "/"


@pytest.fixture(scope="module")
def profile(browser):
    with new_context(browser) as context:
        yield context


@pytest.mark.parametrize("slug", CORE)
def test_the_browser_grades_with_the_api_unreachable(profile, root, course, slug):
    problem = course.problem(slug)
    with profile.new_page() as page:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.route("**/api/**", lambda route: route.abort())
        workspace = Workspace(page, root, slug)
        assert workspace.run(problem.reference) == "passed", workspace.results.inner_text()
        assert workspace.run(problem.mistakes[0].source) == "failed"
        expect(workspace.results.locator(".diagnosis")).to_contain_text(
            problem.mistakes[0].advice.replace("`", "")
        )
        expect(page.locator(".math:not(:has(.katex)), .katex-error")).to_have_count(0)
    assert not [
        url for url in requested if "submissions" in url or not url.startswith((root, "data:", "blob:"))
    ]


def test_the_server_grades_and_a_pass_opens_the_reference(context, root, course):
    problem = course.problem("is-weights")
    workspace = Workspace(context.new_page(), root, problem.slug)
    assert workspace.submit(problem.mistakes[0].source) == "failed"
    expect(workspace.results.get_by_text("Secret", exact=True).first).to_be_visible()
    expect(workspace.tab("Solution")).to_contain_text("opens once your code passes on the server")

    assert workspace.submit(next(iter(problem.accepted.values()))) == "passed"
    assert axe_violations(workspace.page) == []
    workspace.button("Compare with the reference").click()
    shown = workspace.page.get_by_role("tabpanel", name="Solution").locator("pre.code")
    expect(shown).to_have_text(problem.reference)
    expect(workspace.tab("Problem").locator(".katex").first).to_be_visible()
    assert axe_violations(workspace.page) == []
    workspace.page.get_by_role("link", name="All problems").click()
    expect(workspace.page.locator("[data-progress=solved]")).to_contain_text(problem.title)


def test_the_editor_needs_at_most_300_kb(browser, root):
    with new_context(browser, python=False) as context:
        page = context.new_page()
        page.add_init_script("""
            new MutationObserver(() => {
                if (document.querySelector(".cm-content")) window.usableAt ??= performance.now();
            }).observe(document, { childList: true, subtree: true });
        """)
        Workspace(page, root, "per-equivalent-loss")
        page.locator(".katex").first.wait_for()
        page.wait_for_load_state("networkidle")
        entries = page.evaluate("performance.getEntries().map(entry => entry.toJSON())")
        usable_at = page.evaluate("usableAt")
    begun_before = sum(entry.get("transferSize", 0) for entry in entries if entry["startTime"] < usable_at)
    assert 100_000 < begun_before <= 300_000
