import pytest

from tests.support.browser import browser  # noqa: F401
from tests.support.runtime_page import file_host
from tests.support.site import grader_site, write_course
from tests.support.students import Devices, classroom_on_network
from tests.support.workspace import Workspace, new_context


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    """The address of the small course's static site, on a plain file host and under a sub-path."""
    folder = tmp_path_factory.mktemp("static")
    grader_site(folder / "www/~ada/my course", "--course", write_course(folder / "course"), "--solutions")
    with file_host(folder / "www") as (address, _):
        yield address + "~ada/my%20course/"


@pytest.fixture(scope="module")
def window(browser):  # noqa: F811
    """A blank tab that keeps a window open: a new window costs more than most tests."""
    with new_context(browser, python=False) as made:
        yield made.new_page()


@pytest.fixture
def context(window, root):
    """A browser profile with nothing stored, in which Python is still loading."""
    made = window.context
    yield made
    for page in made.pages[1:]:
        page.close()
    made.clear_cookies()
    origin = "/".join(root.split("/")[:3])
    made.new_cdp_session(window).send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})


@pytest.fixture
def workspace(context, root):
    return Workspace(context.new_page(), root)


@pytest.fixture(scope="module")
def shared_room(tmp_path_factory):
    with classroom_on_network(tmp_path_factory.mktemp("class")) as made:
        yield made


@pytest.fixture
def room(shared_room):
    """A class on a real server, behind a network that works until the test breaks it."""
    shared_room.network.heal()
    shared_room.network.requests.clear()
    return shared_room


@pytest.fixture
def device(browser, room):  # noqa: F811
    with Devices(browser, room) as devices:
        yield devices
