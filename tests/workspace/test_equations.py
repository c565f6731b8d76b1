"""The numbers of a statement's equations, as the browser draws them."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.runtime_page import file_host
from tests.support.site import grader_site, write_course
from tests.support.workspace import Workspace, axe_violations

COUNTED = r"""# Counted

$$
\begin{equation}a = b\end{equation}
$$

$$\begin{align}c &= d \\ e &= f \nonumber \\ g &= h\end{align}$$

- In a list:
  $$\begin{equation}i = j\end{equation}$$

> $$\begin{equation}a + b + c + d + e + f + g + h + i + j + k + l + m + n = z\end{equation}$$
"""
LABELLED = r"""# Labelled

$$a = b \tag{7}$$

$$c = d$$ (8)

$$
e = f
$$ (9 & 10)

Text between, and
$$g = h$$ (A_1)

$$\begin{equation}i = j\end{equation}$$ (11)

$$\begin{equation}k = l\end{equation}$$
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("equations")
    course = write_course(folder / "course")
    (course / "problems/shares/statement.md").write_text(COUNTED)
    (course / "problems/double/statement.md").write_text(LABELLED)
    grader_site(folder / "www", "--course", course)
    with file_host(folder / "www") as (address, _):
        yield address


def drawn_numbers(page):
    """The text in brackets. A CSS counter's value is not in the DOM, so this reads the browser's layout."""
    page.locator(".katex").first.wait_for()
    # MathML repeats each equation for screen readers.
    page.locator(".katex-mathml").evaluate_all("copies => copies.forEach(copy => copy.remove())")
    snapshot = page.context.new_cdp_session(page).send("DOMSnapshot.captureSnapshot", {"computedStyles": []})
    pieces = snapshot["documents"][0]["layout"]["text"]
    text = "".join(snapshot["strings"][index] for index in pieces if index >= 0)
    return re.findall(r"\(([A\d][^)]*)\)", text.replace("\N{NO-BREAK SPACE}", " "))


def test_numbers_count_up_through_the_statement(workspace):
    assert drawn_numbers(workspace.page) == ["1", "2", "3", "4", "5"]


def test_a_tag_or_label_is_set_beside_its_equation_and_uses_no_number(context, root):
    page = Workspace(context.new_page(), root, "double").page
    assert drawn_numbers(page) == ["7", "8", "9 & 10", "A_1", "11", "1"]
    expect(page.locator(".math .katex-tag")).to_have_count(6)


def test_a_number_does_not_cover_a_wide_equation(workspace):
    page = workspace.page
    page.set_viewport_size({"width": 360, "height": 640})
    wide = page.locator("blockquote .math")
    expect(wide).to_have_attribute("tabindex", "0")
    number = wide.locator(".katex-tag").bounding_box()
    equation = wide.locator(".katex-base").last.bounding_box()
    assert equation["x"] + equation["width"] <= number["x"] + 1
    assert axe_violations(page) == []
