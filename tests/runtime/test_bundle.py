"""What the browser downloads."""

import hashlib
import re
from importlib.metadata import version
from pathlib import Path

from grader.runtimes.browser.bundle import notices_name, runtime_files
from scripts.packages import SCRIPTS

FILES = {
    name: content.read_bytes() if isinstance(content, Path) else content
    for name, content in runtime_files().items()
}


def test_a_files_name_follows_its_content():
    for name, content in FILES.items():
        assert hashlib.sha256(content).hexdigest()[:12] in name


def test_leaves_the_pages_half_a_megabyte_of_twelve_on_a_host_that_compresses_nothing():
    assert 8e6 < sum(map(len, FILES.values())) < 11.5e6


def test_pytest_and_hypothesis_are_at_the_servers_versions():
    pinned = dict(re.findall(r"^(\w+)==(\S+)", (SCRIPTS / "browser.lock").read_text(), re.MULTILINE))
    for name in ("pytest", "hypothesis"):
        assert pinned[name] == version(name)


def test_the_notices_hold_the_licences():
    text = FILES[notices_name()].decode()
    for holder in (
        "NumPy Developers",
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION",
        "Khan Academy",
    ):
        assert holder in text
