import pytest

from tests.support.faulty_host import faulty_host
from tests.support.site import grader_site, write_course
from tests.support.webdriver import browser  # noqa: F401


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the small course's static site."""
    folder = tmp_path_factory.mktemp("static")
    grader_site(folder / "www", "--course", write_course(folder / "course"))
    return folder / "www"


@pytest.fixture(scope="module")
def host(site):
    with faulty_host(site) as host:
        yield host
