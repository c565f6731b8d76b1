from dataclasses import replace

import pytest

from grader.course.problem import Limits
from tests.faults.cases import write_sample
from tests.support.browser import TIMEOUT_MS, browser  # noqa: F401
from tests.support.runtime_page import RuntimePage, file_host, write_runtime_page


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    write_runtime_page(folder / "some" / "course")
    return folder


@pytest.fixture(scope="module")
def host(folder):
    with file_host(folder) as host:
        yield host


@pytest.fixture(scope="module")
def url(host):
    return f"{host[0]}some/course/"


@pytest.fixture(scope="module")
def profile(browser):  # noqa: F811
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context


@pytest.fixture(scope="module")
def python(profile, url):
    """One page for all of a file's tests, as a student's page outlives many runs."""
    return RuntimePage(profile.new_page(), url)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def payload(pool, sample):
    """With time to spare: a browser has only the wall clock, and the tests share a busy machine."""
    return pool.browser_payload(replace(sample, limits=Limits(cpu_seconds=30)))
