"""Warnings while typing, from Pyflakes in real Pyodide. The code is model-written."""

import pytest
from playwright.sync_api import expect

from tests.support.runtime_page import file_host, write_runtime_page
from tests.support.site import RIGHT
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow

LINT = "code => python.call('grader.runtimes.browser.worker.lint', 'lint', code, () => {})"


@pytest.fixture(scope="module")
def lint(browser, tmp_path_factory):
    """Gives each warning's underlined text and its message."""
    folder = tmp_path_factory.mktemp("host")
    write_runtime_page(folder)
    with file_host(folder) as (address, _), new_context(browser) as context:
        page = context.new_page()
        page.goto(address)
        page.wait_for_function("'python' in window")

        def run(code):
            units = code.encode("utf-16-le")
            found = page.evaluate(LINT, code)
            return [
                (units[2 * one["from"] : 2 * one["to"]].decode("utf-16-le"), one["message"]) for one in found
            ]

        yield run


@pytest.mark.parametrize(
    ("code", "marked", "words"),
    [
        ("def f(x):\n    return np.sum(x)", "np", "Add `import numpy as np`"),
        ("def f(weights):\n    return wieghts", "wieghts", "Did you mean `weights`?"),
        ("größe = '🙂é' + grösse2", "grösse2", "is not defined"),
        ("class A:\n    size = 1\n    def f(self):\n        return size", "size", "has no value here"),
        ("n = 0\ndef f():\n    n += 1", "n", "has no value here"),
        ("print(f'{1} and {total}')", "total", "is not defined"),
        ("def f(x)\n    return x", ")", "expected ':'"),
        ("x = '🙂' + (1,\ny = 2", "(", "never closed"),
        ("def f(x):\n\n\n", ":", "expected an indented block"),
        ("if x:\n    a = 1\n  b = 2", "2", "unindent"),
        ("x = “a”", "“", "straight"),
        ("return 1", "return 1", "outside function"),
        ("print 'a'", "print 'a'", "Missing parentheses"),
    ],
)
def test_a_fault_is_underlined_where_it_is(lint, code, marked, words):
    ((text, message),) = lint(code)
    assert text == marked and words in message


@pytest.mark.parametrize(
    "code",
    [
        "",
        "import os, sys\ndef f( x ):\n    unused=1;x is 1\n    return f'{x}' + f'plain' + '\\d'",
        "from numpy import *\nzeros(3)",
        "def f():\n    return g()\ndef g():\n    exit(__file__)",
        "def f(x: 'batch', y: 'rows columns'): ...",
        "try:\n    unicode\nexcept NameError:\n    pass",
        "x = " + "(" * 150 + "1" + ")" * 150,
        "x = 1" + " + 1" * 600,
    ],
    ids=lambda code: code[:20],
)
def test_code_that_runs_gets_no_warning(lint, code):
    assert lint(code) == []


def test_no_solution_of_the_course_gets_a_warning(lint, course):
    for problem in course.problems.values():
        for code in (problem.starter, problem.reference):
            assert lint(code) == [], problem.slug


def test_warnings_are_limited_in_number(lint):
    assert len(lint("\n".join(f"name_{number}" for number in range(500)))) == 50


def test_warnings_come_and_go_as_one_types(browser, root):
    with new_context(browser) as context:
        workspace = Workspace(context.new_page(), root)
        page, keyboard = workspace.page, workspace.page.keyboard
        marks, message = page.locator(".cm-lintRange"), page.locator(".cm-warning")
        workspace.write("first = frist\nsecond = '<b>' + other\n")
        expect(marks).to_have_text(["frist", "other"])
        expect(message).to_have_text("Line 1: `frist` is not defined. Did you mean `first`? (1 more)")
        assert axe_violations(page) == []

        message.click()
        keyboard.press("F8")
        expect(message).to_contain_text("Line 2: `other`")
        keyboard.type("first #")
        expect(marks).to_have_text(["frist"])
        expect(page.locator("[data-verdict]")).to_have_count(0)

        assert workspace.run(RIGHT) == "passed"
        expect(marks).to_have_count(0)
        expect(message).to_be_hidden()
