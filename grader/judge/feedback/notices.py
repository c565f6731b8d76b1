"""Tells the student what loading left out of their file, and finds a test that failed for want of it."""

import re
from collections.abc import Collection

from grader.judge.feedback.failure import Failure
from grader.judge.feedback.server_paths import without_paths
from grader.judge.report import Cell, Notice, cell_and_line
from grader.judge.submission.bindings import ANY_NAME
from grader.judge.wire.output import storable
from grader.judge.wire.skipped import Skipped

MAX_NOTICES = 20
NEEDED_IN_SECRET = (
    "A secret test needs a name that a skipped part of your file would have defined. The notices say why "
    "each part was skipped."
)
_UNDEFINED = re.compile(
    r"NameError: name '(\w+)' is not defined|Your code has no function or class named `(\w+)`"
)


def notices_of(skipped: Collection[Skipped], cells: list[Cell]) -> list[Notice]:
    """In the file's order. Of too many, those that only follow from another are dropped first."""
    distinct = {part._replace(names=()) for part in skipped}
    ranked = sorted(distinct, key=lambda part: (part.cause > 0, part))
    shown, rest = sorted(ranked[:MAX_NOTICES]), ranked[MAX_NOTICES:]
    if rest:
        more = f" So were {len(rest) - 1:,} more that are not listed." * (len(rest) > 1)
        shown.append(Skipped(min(rest).line, f"This statement was skipped too.{more}"))
    return [_notice(part, cells) for part in shown]


def needed_name(failure: Failure, skipped: Collection[Skipped]) -> tuple[str, Skipped] | None:
    """The name that the test did not find, and the part that would have bound it."""
    if not (undefined := _UNDEFINED.match(failure.summary)):
        return None
    name = undefined[1] or undefined[2]
    binders = (
        (name, part) for bound in (name, ANY_NAME) for part in reversed([*skipped]) if bound in part.names
    )
    return next(binders, None)


def why_invalid(name: str, part: Skipped, skipped: Collection[Skipped], cells: list[Cell]) -> tuple[str, int]:
    """The message, and the line to mend."""
    would = "would" if name in part.names else "may"
    opening = f"The tests need `{name}`, which a skipped part of your file {would} have defined."
    causes = [cause for cause in skipped if cause.line == part.cause and cause.names][:1]
    lines = [str(_notice(one, cells)) for one in (*causes, part)]
    return "\n".join([opening, *lines]), (causes[0] if causes else part).line


def _notice(part: Skipped, cells: list[Cell]) -> Notice:
    cell, line = cell_and_line(part.line, cells)
    return Notice(line, cell, storable(without_paths(part.message)))
