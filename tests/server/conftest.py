import pytest
from typer.testing import CliRunner

from grader.cli import make_app
from grader.server.storage.database import open_database
from tests.support.browser import browser, page  # noqa: F401
from tests.support.postgres import postgres_server


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    with open_database(tmp_path / "data", url) as opened:
        yield opened


@pytest.fixture(scope="session")
def grader():
    """Runs the command in this process, and checks its exit status."""

    def run(*arguments, status=0, typed=None):
        done = CliRunner().invoke(make_app(), list(map(str, arguments)), input=typed, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return run
