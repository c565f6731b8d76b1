"""One student's way from an uploaded notebook to the wrong line, on a real server."""

import json

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

CELLS = [
    "!pip install seaborn\nimport seaborn",
    "def shares(x):\n    total = sum(x)\n    return x * total",
    "%matplotlib inline\ndisplay(shares(np.ones(2)))",
]


def test_a_notebook_is_checked_handed_in_searched_and_stepped_through(room, device):
    workspace = device(room.new_student(), python=True)
    page = workspace.page
    cells = [{"cell_type": "code", "source": source} for source in CELLS]
    content = json.dumps({"nbformat": 4, "cells": cells}).encode()
    with page.expect_file_chooser() as chooser:
        workspace.button("Upload").click()
    chooser.value.set_files({"name": "work.ipynb", "mimeType": "application/json", "buffer": content})
    expect(page.locator(".cm-lintRange")).to_have_text(["np"])

    workspace.button("Submit").click()
    assert workspace.verdict() == "failed"
    expect(workspace.results).to_contain_text("is not available")
    workspace.button("Find the line").click()
    expect(page.get_by_role("region", name="Find the line").get_by_role("status")).to_contain_text(
        "Look at line"
    )
    squeezed = page.locator(".code-pane").bounding_box()["height"]
    workspace.button("Line 8").click()
    assert page.locator(".code-pane").bounding_box()["height"] > squeezed
    expect(page.locator(".code-pane .cm-activeLine")).to_be_in_viewport()
    workspace.button("Step through").first.click()
    expect(page.get_by_role("region", name="Debugger")).to_contain_text("total = sum(x)")
