"""Shows what `grader verify` found."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from grader.authoring.printable import one_line, printable

if TYPE_CHECKING:
    from grader.authoring.verify.findings import Finding
    from grader.authoring.verify.run import Result

LABELS = {"note": ("note", "cyan"), "warning": ("warning", "yellow")}
DIFF_STYLES = {"-": "red", "+": "green", "@": "dim"}


def result_text(result: "Result", root: Path, strict: bool) -> Text:
    failed = any(finding.fails(strict) for finding in result.findings)
    status = ("FAILED", "bold red") if failed else ("ok    ", "green")
    lines = [Text.assemble(status, f" {one_line(result.name):<24} ", (_tally(result), "dim"))]
    for finding in result.findings:
        label = LABELS.get(finding.severity, ("error", "red"))
        lines.append(Text.assemble("  ", label, " ", printable(finding.headline(root))))
        for line in printable(finding.detail).splitlines():
            lines.append(Text(f"      {line}", DIFF_STYLES.get(line[:1], "")))
    return Text("\n").join(lines)


def summary(problems: int, findings: list["Finding"], strict: bool) -> Text:
    warnings = sum(finding.severity == "warning" for finding in findings)
    errors = sum(finding.fails(strict=False) for finding in findings)
    counts = f"{_counted(errors, 'error')}, {_counted(warnings, 'warning')}"
    style = "bold red" if any(finding.fails(strict) for finding in findings) else "bold green"
    return Text(f"\n{_counted(problems, 'problem')}: {counts}", style)


def _tally(result: "Result") -> str:
    """What was graded."""
    if any(outcome.skipped for outcome in result.outcomes):
        return "other solutions wait until the reference passes"
    kinds = Counter(outcome.check.kind for outcome in result.outcomes)
    parts = [f"{kinds['accepted']} accepted"] if kinds["accepted"] else []
    if kinds["mistake"]:
        parts.append(_counted(kinds["mistake"], "mistake"))
    if mutants := kinds["mutant"] + kinds["equivalent"]:
        parts.append(_counted(mutants, "mutant"))
    return ", ".join(parts) + (f" ({kinds['equivalent']} equivalent)" if kinds["equivalent"] else "")


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
