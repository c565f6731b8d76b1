"""Keeps what is slow to make and the same every time: recorded examples, and mistakes' behaviour."""

import hashlib
import json
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs


def key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps([_judge_version(), *parts]).encode()).hexdigest()[:32]


def read(name: str) -> Any:
    """None if it is not there."""
    try:
        return json.loads((_folder() / name).read_bytes())
    except (OSError, ValueError):
        return None


def write(name: str, value: Any) -> None:
    """A cache that cannot be written costs time, and nothing else."""
    with suppress(OSError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=_folder(), delete=False) as file:
            json.dump(value, file)
        os.replace(file.name, _folder() / name)


def _folder() -> Path:
    return Path(os.environ.get("REPLAY_LAB_CACHE") or platformdirs.user_cache_path("replay-lab")) / "judge"


@cache
def _judge_version() -> str:
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, ("numpy", "hypothesis"))]).encode())
    for path in sorted((Path(__file__).parents[2] / "judge").rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
