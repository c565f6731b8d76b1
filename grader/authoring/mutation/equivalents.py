"""equivalent.toml: the mutants that an author has found to be right after all."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from grader.authoring.mutation.mutants import Mutant
from grader.authoring.source import squeezed
from grader.course.files import Table, read_table

FILE_NAME = "equivalent.toml"


class Entry(Table):
    function: str = ""
    original: str
    mutants: list[str] = Field(min_length=1)
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class EquivalentFile(Table):
    format: Literal[1] = 1
    equivalent: list[Entry] = Field(default_factory=list)


@dataclass(frozen=True)
class Claim:
    """That one mutant is equivalent. It names code and not a line number, to outlast edits elsewhere."""

    function: str
    original: str
    changed: str

    def covers(self, mutant: Mutant) -> bool:
        return (
            self.function == mutant.function
            and squeezed(self.original) == squeezed(mutant.original)
            and squeezed(self.changed) == squeezed(mutant.changed)
        )


def read_claims(path: Path) -> list[Claim]:
    entries = read_table(path, EquivalentFile).equivalent if path.exists() else []
    return [Claim(entry.function, entry.original, changed) for entry in entries for changed in entry.mutants]


def entry_for(mutant: Mutant) -> str:
    """The lines that mark a mutant as equivalent, once the author has filled in the reason."""
    fields = {
        "function": mutant.function,
        "original": mutant.original,
        "mutants": [mutant.changed],
        "reason": "",
    }
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join(["[[equivalent]]", *lines])
