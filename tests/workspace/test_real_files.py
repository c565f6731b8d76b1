"""A notebook in the workspace: uploaded, run, and tried in the scratch pane."""

import json

import pytest
from playwright.sync_api import expect

from grader.judge.submission.notebook import as_text
from tests.support.authoring import notebook
from tests.support.site import RIGHT
from tests.support.workspace import Workspace, axe_violations, new_context
from tests.workspace.test_editor import upload

pytestmark = pytest.mark.slow

NOTEBOOK = notebook("%matplotlib inline\r\nimport torch\n\n", "", RIGHT, "a\nb\nc('<b>x</b>')")


def test_an_upload_has_the_text_that_the_server_makes(workspace):
    picture = {"cell_type": "code", "source": "1", "outputs": [{"data": {"image/png": "A" * 2_000_000}}]}
    old = {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": ["x = 1\n", "y"]}]}]}
    for content in (NOTEBOOK, json.dumps({"cells": [picture]}), json.dumps(old)):
        upload(workspace, "work.ipynb", content.encode("utf-8-sig"))
        workspace.expect_code(as_text(content))


def test_notices_lead_to_their_lines(browser, root):
    with new_context(browser) as context:
        workspace = Workspace(context.new_page(), root)
        upload(workspace, "work.ipynb", NOTEBOOK.encode())
        workspace.expect_code(as_text(NOTEBOOK))
        workspace.button("Run tests").click()
        assert workspace.verdict() == "passed"
        notices = workspace.page.get_by_role("region", name="Notices")
        expect(notices).to_contain_text("Cell 2, line 2: import torch was skipped.")
        notices.get_by_text("1 more").click()
        expect(notices.get_by_text("c('<b>x</b>')")).to_be_visible()
        assert axe_violations(workspace.page) == []
        workspace.button("Cell 2, line 2").click()
        expect(workspace.page.locator(".cm-activeLine").first).to_have_text("import torch")

        scratch = workspace.tab("Scratch")
        workspace.write("shares(np.ones(2))", scratch.get_by_role("textbox", name="Scratch code"))
        scratch.get_by_role("button", name="Run").click()
        expect(scratch).to_contain_text("Cell 2, line 2: `import torch` was skipped.")
        expect(scratch).to_contain_text("array([0.5, 0.5])")
