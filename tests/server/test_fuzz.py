"""A short, seeded Schemathesis run: whatever is sent, no 5xx, and answers that match the OpenAPI schema."""

import subprocess
import sys

import pytest

from tests.support.arithmetic import write_course
from tests.support.classroom import enrol
from tests.support.server import serve

pytestmark = pytest.mark.slow

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Left to itself it would name no real problem, and nothing would be stored or graded.
SETTINGS = """
[dictionaries.slugs]
values = ["double"]

[parameters]
"path.slug" = { dictionary = "slugs", probability = 0.5 }
"body.problem" = { dictionary = "slugs", probability = 0.7 }
"""


def test_the_api_survives_schemathesis(tmp_path):
    teacher = enrol(tmp_path / "data", "teacher", "instructor")
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    with serve(tmp_path / "data", write_course(tmp_path / "course"), "--judges", 1) as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        options = ["--seed=0", "--max-examples=30", "--phases=coverage,fuzzing", "--request-timeout=120"]
        more = [
            f"--checks={CHECKS}",
            "--suppress-health-check=all",
            f"--header=Authorization: Bearer {teacher.token}",
        ]
        done = subprocess.run([*command, *options, *more], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert server.client.get("/api/v1/submissions", headers=teacher.headers).json(), done.stdout
        assert '"level": "error"' not in server.log
