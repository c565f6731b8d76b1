"""The files in templates/, in which `@NAME@` stands for a value."""

import re
import sys
from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"


def filled(name: str | Path, **values: str) -> str:
    text = (TEMPLATES / f"{name}.in").read_text(encoding="utf-8")
    return re.sub(r"@([A-Z]+)@", lambda match: values[match[1].lower()], text)


def names_in(folder: str) -> list[Path]:
    return sorted(
        path.relative_to(TEMPLATES / folder).with_suffix("") for path in (TEMPLATES / folder).rglob("*.in")
    )
