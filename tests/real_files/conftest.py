"""Files as students hand them in. All are model-written."""

import pytest

from tests.faults.cases import write_sample
from tests.forms.conftest import judge, pyodide  # noqa: F401


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Its answer is `RIGHT`, of six lines, with the functions `shares` and `area`."""
    return write_sample(tmp_path_factory.mktemp("sample"))
