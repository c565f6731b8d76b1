"""What the page does when there is a server: faults, sign-in on a shared computer, and --reload."""

import pytest
from playwright.sync_api import expect

from tests.support.classroom import enrol
from tests.support.server import serve
from tests.support.site import BY_MAXIMUM, RIGHT, STARTER, edit, write_course
from tests.support.workspace import Workspace, axe_violations, new_context

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    """Yields the site's address, and a function that signs a page in as a new or known person."""
    folder = tmp_path_factory.mktemp("class")
    course = write_course(folder / "course", opens="2999-01-01")
    with (course / "course.toml").open("a") as settings:
        settings.write('[[assignments]]\nid = "now"\nproblems = ["shares"]\ndue = 2998-01-01\nattempts = 3\n')
    people = {name: enrol(folder / "data", name) for name in ("ada", "bob", "cy", "dee", "eve")}
    people["staff"] = enrol(folder / "data", "staff", role="instructor")
    with serve(folder / "data", course) as server:

        def sign_in(page, name):
            page.goto(people[name].link(server.url))
            page.get_by_role("button", name="Sign in").click()
            page.get_by_role("link", name="Problems").or_(
                page.get_by_role("link", name="Marks")
            ).first.wait_for()

        yield server.url + "/", sign_in


@pytest.fixture
def root(classroom):
    return classroom[0]


def signed_in(context, classroom, name, slug="shares"):
    root, sign_in = classroom
    page = context.new_page()
    sign_in(page, name)
    return Workspace(page, root, slug)


def test_a_shared_computer_shows_nobody_elses_work(context, classroom):
    root, _ = classroom
    ada = signed_in(context, classroom, "ada")
    assert ada.submit(RIGHT) == "passed"
    ada.write("# Ada's")
    ada.button("Reset").click()
    ada.write("# Ada's again")

    bob = signed_in(context, classroom, "bob")
    bob.expect_code(STARTER)
    expect(bob.tab("History")).to_contain_text("Each run is kept here")
    expect(bob.tab("Solution")).to_contain_text("opens once your code passes")
    bob.write("# Bob's")
    # Ada left her tab open.
    ada.page.evaluate("setTimeout(() => dispatchEvent(new Event('focus')))")
    expect(ada.editor).to_have_text("# Bob's")

    back = signed_in(context, classroom, "ada")
    back.page.route("**/api/**", lambda route: route.abort())
    back.reload()
    back.expect_code("# Ada's again")
    back.page.get_by_role("link", name="Marks").click()
    back.page.get_by_role("button", name="Sign out").click()
    back.page.goto(root + "problems/shares/")
    expect(back.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_submissions_and_terms_follow_a_student_to_another_device(browser, context, classroom):
    workspace = signed_in(context, classroom, "cy")
    expect(workspace.page.locator(".terms")).to_contain_text("3 attempts left")
    assert workspace.submit(BY_MAXIMUM) == "failed"
    expect(workspace.page.locator(".terms")).to_contain_text("2 attempts left")
    expect(workspace.tab("History").get_by_role("listitem")).to_have_count(1)
    assert axe_violations(workspace.page) == []
    with new_context(browser, python=False) as elsewhere:
        other = signed_in(elsewhere, classroom, "cy")
        other.tab("History").get_by_role("button", name="Restore").click()
        other.expect_code(BY_MAXIMUM)


def test_without_python_the_server_is_offered_and_not_used_unasked(browser, classroom):
    with new_context(browser) as context:
        context.route("**/runtime/**", lambda route: route.abort())
        workspace = signed_in(context, classroom, "dee")
        expect(workspace.page.get_by_role("alert")).to_contain_text("Python could not start")
        assert workspace.run(RIGHT) == "grader_error"
        assert (
            workspace.page.evaluate("fetch('/api/v1/submissions?problem=shares').then(r => r.json())") == []
        )
        assert axe_violations(workspace.page) == []
        workspace.button("Grade on the server").click()
        assert workspace.verdict() == "passed"


def test_a_result_that_has_to_be_waited_for_outlasts_a_lost_connection(context, classroom):
    workspace = signed_in(context, classroom, "eve")
    page, posts = workspace.page, "**/api/v1/submissions?wait=*"
    # The server answers before it has graded, and then drops a connection.
    page.route(posts, lambda route: route.continue_(url=route.request.url.split("?")[0] + "?wait=0"))
    page.route("**/api/v1/submissions/*", lambda route: route.abort(), times=1)
    assert workspace.submit("import time\ntime.sleep(0.3)\n" + RIGHT) == "passed"


def test_the_offline_copy_holds_nothing_private(browser, classroom):
    root, _ = classroom
    with new_context(browser, service_workers="allow") as context:
        workspace = signed_in(context, classroom, "staff", "double")
        page = workspace.page
        expect(page.get_by_text("Online only")).to_be_visible()
        workspace.reload()
        workspace.tab("History")
        page.get_by_role("link", name="Marks").click()
        page.goto(root)
        held = page.evaluate("""async () => {
            const [name] = await caches.keys();
            return (await (await caches.open(name)).keys()).map((request) => new URL(request.url).pathname);
        }""")
        context.clear_cookies()
        page.goto(root + "problems/double/")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert any(path.startswith("/runtime/") for path in held)
    rest = {path for path in held if not path.startswith(("/runtime/", "/app/"))}
    assert rest <= {"/icon.svg", "/theme.css", "/theme.js", "/numpy.json", "/offline.json"}


def test_reload_previews_edits_and_shows_the_courses_errors(context, tmp_path):
    course = write_course(tmp_path / "course")
    with serve(tmp_path / "data", course, "--reload") as server:
        page = context.new_page()
        workspace = Workspace(page, server.url + "/")
        workspace.write(RIGHT)
        edit(course / "problems/shares/statement.md", "Return", "Give back")
        expect(page.get_by_role("main")).to_contain_text("Give back")

        edit(course / "problems/shares/test_hidden.py", "import numpy", "import nompy")
        expect(page.get_by_role("alert")).to_contain_text("test_hidden.py:1")
        edit(course / "problems/shares/problem.toml", "difficulty", "dificulty")
        expect(page.get_by_role("alert")).to_contain_text("the nearest valid key is 'difficulty'")
        assert axe_violations(page) == []

        write_course(course)
        workspace.expect_code(RIGHT)
        expect(page.get_by_role("alert")).to_have_count(0)
