"""What a check is, and what it can find."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from grader.judge.report import Report, TestResult

Severity = Literal["note", "warning", "error", "broken", "fault"]
"""A `note` never fails. `broken` is a course that does not load, and `fault` is a fault of the grader."""


@dataclass(frozen=True)
class Finding:
    path: Path | None
    message: str
    line: int | None = None
    detail: str = ""
    severity: Severity = "error"

    def fails(self, strict: bool) -> bool:
        return self.severity != "note" and (strict or self.severity != "warning")

    def headline(self, root: Path) -> str:
        text = self.message
        if self.path:
            text = f"{self.path}{f':{self.line}' if self.line else ''}: {text}"
        return text.replace(f"{root}/", "")


@dataclass(frozen=True)
class Check:
    kind: str
    run: Callable[[], Iterable[Finding]]
    subject: str = ""
    inputs: Hashable = None
    """All that its findings depend on. None for a quick check, which the preview runs after every save."""

    @property
    def name(self) -> str:
        return f"{self.kind} {self.subject}".strip()


@dataclass
class Outcome:
    check: Check
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0
    skipped: bool = False
    """The check was not run, as it means nothing until the reference passes."""


class GraderFault(Exception):
    """The grader gave no verdict, so the check that asked for one can conclude nothing."""


def sound(report: Report) -> Report:
    if report.verdict == "grader_error":
        raise GraderFault(report.message)
    return report


def failures(report: Report) -> list[TestResult]:
    return [test for test in report.tests if test.status not in ("passed", "skipped")]


def why_not_passed(report: Report) -> str:
    """The first failure in full, and the names of the rest."""
    if report.verdict == "invalid" or not failures(report):
        return report.message or ""
    first, *rest = failures(report)
    lines = [f"{first.id}: {first.status}", first.message or ""]
    if first.secret:
        lines.append("A secret test gives no details here. Plain pytest shows them.")
    if rest:
        lines.append(f"Also: {', '.join(test.id for test in rest)}")
    return "\n".join(filter(None, lines))
