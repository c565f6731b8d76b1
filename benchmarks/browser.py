"""The workspace in Chromium, served by `grader serve`, against a stock Pyodide page on the same hidden tests.

Times are taken inside the page. Ours run from the click on "Run tests", or from the start of the navigation,
until the verdict is in the document. Every return visit starts a new browser on the same profile.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.baseline import distinct
from benchmarks.browser_meter import metered
from benchmarks.browser_stock import package_of, stock_page
from benchmarks.results import Row, duration, speedup
from grader.course import Problem, load_course
from scripts.tools import chromium_path
from tests.support.server import eventually, serve

RUNS = 5
VISITED = "is-weights"
SETTLE_SECONDS = 3
"""For our spare worker to start, and for either page's WebAssembly to be optimized."""

_HELPERS = """
const until = (find) => new Promise((resolve) => {
  const look = () => { const found = find(); if (found) { observer.disconnect(); resolve(found); } };
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  look();
});
const verdict = () => document.querySelector("[data-verdict]")?.dataset.verdict;
window.editorShown = until(() => document.querySelector(".cm-content")).then(() => performance.now());
window.runTests = async () => {
  await editorShown;
  const button = [...document.querySelectorAll("button")].find((b) => b.textContent.includes("Run tests"));
  const asked = performance.now();
  button.click();
  await until(() => !verdict());
  const passed = (await until(verdict)) === "passed";
  return { passed, asked, answered: performance.now() };
};
"""
_BEFORE_EDITOR = """editorShown.then((shown) => performance.getEntries()
  .filter((entry) => entry.transferSize && entry.responseEnd <= shown)
  .reduce((bytes, entry) => bytes + entry.transferSize, 0))"""


class _Ours:
    def __init__(self, origin: str) -> None:
        self.origin = origin

    def open(self, page: Page, problem: Problem) -> None:
        page.add_init_script(f"if (!window.runTests) {{ {_HELPERS} }}")
        page.goto(f"{self.origin}/problems/{problem.slug}/", wait_until="commit")

    def grade(self, page: Page, problem: Problem) -> tuple[float, float]:
        page.get_by_role("textbox", name="Your code").focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(distinct(problem.reference))
        return _times(page.evaluate("runTests()"), problem)


class _Stock:
    def __init__(self, origin: str) -> None:
        self.origin = origin

    def open(self, page: Page, problem: Problem) -> None:
        page.goto(f"{self.origin}/index.html")

    def grade(self, page: Page, problem: Problem) -> tuple[float, float]:
        arguments = [package_of(problem), distinct(problem.reference)]
        return _times(page.evaluate("([folder, code]) => grade(folder, code)", arguments), problem)


def _times(outcome: dict[str, float], problem: Problem) -> tuple[float, float]:
    """The seconds to the verdict: from the request, and from the start of the navigation."""
    if not outcome["passed"]:
        raise RuntimeError(f"The reference of {problem.slug} did not pass")
    return (outcome["answered"] - outcome["asked"]) / 1000, outcome["answered"] / 1000


@contextmanager
def _visit(playwright: Playwright, profile: Path, site: _Ours | _Stock, problem: Problem) -> Iterator[Page]:
    with playwright.chromium.launch_persistent_context(profile, executable_path=chromium_path()) as context:
        context.set_default_timeout(300_000)
        page = context.new_page()
        time.sleep(1)  # The browser's own start is no part of a visit.
        site.open(page, problem)
        yield page


def _first_visit(playwright: Playwright, scratch: Path, ours: str, stock: str, problem: Problem) -> list[Row]:
    with (
        metered(ours) as (origin, our_sizes),
        _visit(playwright, scratch / "our-first", _Ours(origin), problem) as page,
    ):
        our_seconds = _Ours(origin).grade(page, problem)[1]
        before_verdict = sum(our_sizes)
        page.locator("[data-offline=ready]").wait_for()
        editor = page.evaluate(_BEFORE_EDITOR)
    with (
        metered(stock) as (origin, stock_sizes),
        _visit(playwright, scratch / "stock-first", _Stock(origin), problem) as page,
    ):
        stock_seconds = _Stock(origin).grade(page, problem)[1]
    total = sum(our_sizes)
    figure = f"{total / 1e6:.2f} MB (stock: {sum(stock_sizes) / 1e6:.2f} MB)"
    return [
        Row(
            "browser, first visit, transferred before the first verdict",
            f"{before_verdict / 1e6:.2f} MB",
            "10 MB",
            before_verdict <= 1e7,
        ),
        Row("browser, first visit, transferred until it works offline", figure),
        Row(
            "browser, first visit, transferred before the editor",
            f"{editor / 1e3:.0f} KB",
            "300 KB",
            editor <= 3e5,
        ),
        speedup("browser, first visit over loopback, page load to first verdict", our_seconds, stock_seconds),
    ]


def _return_visit(playwright: Playwright, profile: Path, site: _Ours | _Stock, problem: Problem) -> float:
    with _visit(playwright, profile, site, problem) as page:
        seconds = site.grade(page, problem)[1]
        page.wait_for_timeout(SETTLE_SECONDS * 1000)  # Both write their caches after the verdict.
    return seconds


def _warm(playwright: Playwright, profile: Path, site: _Ours | _Stock, problem: Problem) -> float:
    with _visit(playwright, profile, site, problem) as page:
        site.grade(page, problem)
        page.wait_for_timeout(SETTLE_SECONDS * 1000)
        return median(site.grade(page, problem)[0] for _ in range(RUNS))


def measure(slugs: list[str] | None = None) -> list[Row]:
    course = load_course()
    problems = [course.problem(slug) for slug in slugs or course.problems]
    visited = course.problem(VISITED)
    with (
        TemporaryDirectory() as name,
        serve(Path(name, "data")) as server,
        stock_page([visited, *problems], Path(name, "wheels")) as stock,
        sync_playwright() as playwright,
    ):
        eventually(lambda: server.health()["warm"], 900)
        sites: list[tuple[Path, _Ours | _Stock]] = [
            (Path(name, "ours"), _Ours(server.url)),
            (Path(name, "stock"), _Stock(stock)),
        ]
        # The first visit of these fills the profiles.
        visits = [[_return_visit(playwright, *site, visited) for site in sites] for _ in range(RUNS + 1)]
        warm = [[_warm(playwright, *site, problem) for site in sites] for problem in problems]
        first = _first_visit(playwright, Path(name), server.url, stock, visited)

    ratios = [theirs / ours for ours, theirs in warm]
    ours_warm, stock_warm = (duration(median(side)) for side in zip(*warm, strict=True))
    figure = f"{median(ratios):.1f}×, least {min(ratios):.1f}× ({ours_warm} against {stock_warm})"
    ours_back, stock_back = (median(side) for side in zip(*visits[1:], strict=True))
    return [
        Row(
            f"browser, Run to verdict, warm, median of {len(problems)} problems",
            figure,
            "5×, and none under 1.5×",
            median(ratios) >= 5 and min(ratios) >= 1.5,
        ),
        speedup("browser, return visit, page load to first verdict", ours_back, stock_back, 2.5),
        *first,
    ]
