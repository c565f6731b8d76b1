"""Checks a file that a command is to write, before the command does its work."""

import os
from pathlib import Path

from grader.cli.common import refuse


def check_output(path: Path, suffix: str) -> None:
    # With the name left out, `--csv *.py` would otherwise write over the first student's work.
    if path.is_file() and path.suffix.lower() != suffix:
        refuse(f"{path} exists and is not a {suffix} file, so it is left alone. Name a file to write.")
    if not path.parent.is_dir():
        refuse(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        refuse(f"Cannot write {path}: it is a folder, or permission is lacking.")
