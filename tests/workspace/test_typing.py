"""What is typed key by key is what the editor holds."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.workspace import Workspace

pytestmark = pytest.mark.slow

SNIPPETS = sorted((Path(__file__).parent / "typed").glob("*.txt"))


class Typist:
    """Types as a person does, and pauses long enough for the list of suggestions to open."""

    def __init__(self, workspace):
        self.workspace, self.page = workspace, workspace.page
        self.suggestions = self.page.get_by_role("listbox")
        self.enters_with_suggestions = 0
        # NumPy's names are downloaded on first use, which no pause of the test's clock would wait for.
        self.begin()
        self.page.keyboard.type("np.a")
        self.suggestions.wait_for()
        self.begin()

    def begin(self, code=""):
        self.workspace.editor.focus()
        self.press("ControlOrMeta+a", "Delete")
        self.page.keyboard.insert_text(code)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)
        self.page.clock.run_for(400)

    def type_file(self, source):
        """`source` ends with a line break."""
        for number, line in enumerate(source.split("\n")):
            if number:
                self.enters_with_suggestions += self.suggestions.count()
                self.press("Enter")
            if line:
                self.indent_to(len(line) - len(line.lstrip()))
                self.type(line.lstrip())
        self.indent_to(0)

    def indent_to(self, wanted):
        while (present := self.indentation()) > wanted:
            self.press("Backspace")
        tabs, spaces = divmod(wanted - present, 4)
        self.press(*["Tab"] * tabs, *["Space"] * spaces)

    def indentation(self):
        line = self.workspace.editor.locator(".cm-activeLine").text_content()
        return len(line) - len(line.lstrip())

    def code(self):
        """All of it: the page holds only the lines that are in view."""
        with self.page.expect_download() as download:
            self.workspace.button("Download").click()
        return download.value.path().read_text(encoding="utf-8")


@pytest.fixture
def typist(context, root):
    context.clock.install()
    return Typist(Workspace(context.new_page(), root))


@pytest.mark.parametrize("path", SNIPPETS, ids=lambda path: path.stem)
def test_a_snippet_comes_out_as_typed(typist, path):
    source = path.read_text(encoding="utf-8")
    typist.type_file(source)
    assert typist.code() == source
    assert typist.enters_with_suggestions > 0


def test_every_reference_comes_out_as_typed(typist, course):
    for problem in course.problems.values():
        typist.begin()
        typist.type_file(problem.reference)
        assert typist.code() == problem.reference, problem.slug
    assert typist.enters_with_suggestions > len(course.problems)


def test_a_list_that_opened_by_itself_takes_no_key(typist):
    for keys, code in [
        (["Enter"], "a,b\nx = b\n\ntwo"),
        (["Tab", "#"], "a,b\nx = b    #\ntwo"),
        (["Space"], "a,b\nx = b \ntwo"),
        (["("], "a,b\nx = b(\ntwo"),
        (["ArrowDown", "Enter"], "a,b\nx = b\ntwo\n"),
        (["ArrowUp", "Enter"], "a,b\n\nx = b\ntwo"),
        (["PageDown", "Enter"], "a,b\nx = b\ntwo\n"),
    ]:
        typist.begin("a,b\n\ntwo")
        typist.press("ArrowUp")
        typist.type("x = b")
        expect(typist.suggestions).to_be_visible()
        typist.press(*keys)
        assert typist.code() == code, keys


@pytest.mark.parametrize(
    ("typed", "code"),
    [("np.searchso", "np.searchsorted\nend"), ("np.sum", "np.sum\nend\n"), ("break", "break\nend\n")],
)
def test_down_goes_into_the_list_only_in_an_unfinished_name(typist, typed, code):
    typist.begin("#\n\nend")
    typist.press("ArrowUp")
    typist.type(typed)
    expect(typist.suggestions).to_be_visible()
    typist.press("ArrowDown", "Enter")
    assert typist.code() == "#\n" + code


def test_a_suggestion_is_taken_by_a_click_or_after_ctrl_space(typist):
    selected = typist.page.get_by_role("option", selected=True)
    names = "total_a = 0\ntotal_b = 0\ntotal_c = 0\n"
    typist.begin(names)
    typist.type("tot")
    typist.page.get_by_role("option", name="total_c").click()
    typist.type(" + to")
    typist.press("Control+Space")
    typist.type("tal")
    expect(selected).to_have_text("total_a")
    typist.press("ArrowDown", "Enter")
    typist.type(" + tot")
    expect(typist.suggestions).to_be_visible()
    expect(selected).to_have_count(0)
    typist.press("Enter")
    assert typist.code() == names + "total_c + total_b + tot\n"


@pytest.mark.parametrize(("key", "typed"), [("Space", " "), ("Escape", ""), ("ArrowLeft", "")])
def test_ctrl_space_holds_for_one_word(typist, key, typed):
    typist.press("Control+Space")
    expect(typist.page.get_by_role("option", selected=True)).to_be_visible()
    typist.type("a")
    typist.press(key, "End")
    typist.type("b")
    expect(typist.suggestions).to_be_visible()
    typist.press("Enter")
    assert typist.code() == f"a{typed}b\n"


def test_a_clause_that_cannot_stand_where_it_is_typed_moves_out_of_the_block(typist):
    typist.type("try:\nif a:\nb\nelif c:\nd\nelse:\ne\n")
    typist.press("Backspace", "Backspace")
    typist.type("except E:\nf\nfinally:\ng")
    assert typist.code() == (
        "try:\n    if a:\n        b\n    elif c:\n        d\n    else:\n        e\n"
        "except E:\n    f\nfinally:\n    g"
    )


def test_no_key_reindents_a_line_that_is_already_there(typist):
    typist.begin("for a in b:\n  if a:\n    c\n  d")
    typist.press("ArrowLeft", "Enter", "Home", "Shift+Enter")
    # Where AltGr types a backslash, Windows may report these keys.
    typist.press("Control+Alt+\\")
    assert typist.code() == "for a in b:\n  if a:\n    c\n\n\n  d"


def test_a_phones_keyboard_is_told_to_correct_nothing(workspace):
    """iOS also turns its curly quotes and long dashes off where `spellcheck` is false."""
    for name, value in {"autocorrect": "off", "autocapitalize": "off", "spellcheck": "false"}.items():
        expect(workspace.editor).to_have_attribute(name, value)
