"""Gathers the licences of the third-party code that is bundled."""

import json
import re
import zipfile
from collections.abc import Iterator

from scripts.packages import ROOT, SCRIPTS, WEB, compiled_archives

LICENCE_FILE = re.compile(r"licen[cs]e|copying", re.IGNORECASE)


def notices() -> bytes:
    own = [
        ("Replay Lab", (ROOT / "LICENSE").read_bytes()),
        ("CPython", (SCRIPTS / "cpython-licence.txt").read_bytes()),
    ]
    sections = [
        f"\n\n{'=' * 79}\n{name}\n{'=' * 79}\n\n".encode() + text
        for name, text in [*own, *_of_wheels(), *_of_npm_packages()]
    ]
    return (ROOT / "NOTICES.md").read_bytes() + b"".join(sections)


def _of_wheels() -> Iterator[tuple[str, bytes]]:
    for path in sorted(compiled_archives().glob("wheels/*.whl")):
        with zipfile.ZipFile(path) as wheel:
            for name in wheel.namelist():
                if ".dist-info/" in name and LICENCE_FILE.search(name):
                    yield name.replace(".dist-info/", ": ").replace("licenses/", ""), wheel.read(name)


def _of_npm_packages() -> Iterator[tuple[str, bytes]]:
    for folder, package in json.loads((WEB / "package-lock.json").read_bytes())["packages"].items():
        if folder and not package.get("dev") and not package.get("optional"):
            for path in sorted((WEB / folder).iterdir()):
                if LICENCE_FILE.match(path.name):
                    yield f"{folder.removeprefix('node_modules/')} {package['version']}", path.read_bytes()
