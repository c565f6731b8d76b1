"""Reads a course's text and TOML files, with errors that say where to look."""

import difflib
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


class CourseError(Exception):
    """The course is broken. Each finding names a file, and a line where there is one."""

    def __init__(self, *findings: str) -> None:
        super().__init__("\n".join(findings))
        self.findings = list(findings)

    @classmethod
    def of_all(cls, errors: Iterable["CourseError"]) -> Self:
        """Each finding once: a shared file's is met by all that use it."""
        return cls(*dict.fromkeys(finding for error in errors for finding in error.findings))


class Table(BaseModel):
    """A TOML table that refuses unknown keys and suggests the nearest known one."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        unknown = [
            f"unknown key '{key}' (the nearest valid key is '{nearest(key, known)}')"
            for key in (data if isinstance(data, dict) else ())
            if key not in known
        ]
        if unknown:
            raise ValueError("; ".join(unknown))
        return data


T = TypeVar("T", bound=Table)


def nearest(word: str, choices: list[str]) -> str:
    return difflib.get_close_matches(word, choices, n=1, cutoff=0)[0]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise CourseError(f"{path}: this file is missing") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CourseError(f"{path}:{line}: not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}") from None


def read_table(path: Path, model: type[T]) -> T:
    try:
        return model.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path}: {error}") from None
    except ValidationError as error:
        raise CourseError(*(f"{path}: {finding}" for finding in findings_of(error))) from None


def findings_of(error: ValidationError) -> list[str]:
    findings = []
    for item in error.errors():
        key = ".".join(map(str, item["loc"]))
        findings.append(f"{key + ': ' if key else ''}{item['msg'].removeprefix('Value error, ')}")
    return findings
