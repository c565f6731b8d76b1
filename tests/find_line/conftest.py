from tests.forms.conftest import pyodide  # noqa: F401
