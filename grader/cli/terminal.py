"""Shows reports in a terminal, with the feedback that the page gives."""

from collections.abc import Iterator

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from grader.authoring.printable import one_line, printable
from grader.cli.common import console, errors
from grader.judge.report import Cell, Detail, Notice, Report, Shown, TestResult, place_of

STYLES = {"passed": "green", "skipped": "dim", "grader_error": "magenta"}
INDENT = " " * 4
LABEL_WIDTH = len("expected  ")


def progress_bar() -> Progress:
    """A bar that leaves no trace, and shows only in a terminal."""
    # Rich keeps printed lines above a bar only if both go through one console.
    screen = console if console.is_terminal else errors
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
        # Lines for the same terminal go above the bar; lines for a pipe must stay in the pipe.
        redirect_stdout=console.is_terminal,
    )


def headline(file: str, report: Report) -> Text:
    score = "no mark" if report.score is None else f"{report.score:g}/{report.max_score:g}"
    verdict = (f"{report.verdict:<7}", f"bold {STYLES.get(report.verdict, 'red')}")
    return Text.assemble(verdict, f" {score:>7}  {one_line(file)}")


def brief(file: str, report: Report) -> Text:
    """One file of a batch: its verdict, and the cause if that is known, and its first notice."""
    lines = [headline(file, report)]
    if cause := report.message or report.hint:
        lines += _block(cause.splitlines()[0], INDENT, "dim")
    if report.notices:
        more = len(report.notices) - 1
        first = str(report.notices[0]).splitlines()[0]
        lines += _block(f"{first}{f' ({more} more)' if more else ''}", INDENT, "dim")
    if report.suspect_lines:
        lines += _block(f"Look at {_suspects(report)}.", INDENT, "dim")
    return Text("\n").join(lines)


def feedback(file: str, report: Report) -> Text:
    lines = []
    if report.verdict in ("passed", "failed"):
        lines += [line for test in report.tests for line in _test(test, report.cells)]
    if report.message:
        lines += _block(report.message)
    if unsaid := [notice for notice in report.notices if notice.message not in (report.message or "")]:
        lines += [Text(), Text("Notices", "bold")]
        lines += [line for notice in unsaid for line in _notice(notice)]
    if report.output:
        lines += [Text(), Text("Printed", "bold"), *_block(report.output, INDENT)]
    if report.hint:
        lines += [Text(), Text.assemble(("Hint: ", "bold yellow"), printable(report.hint))]
    return Text("\n").join([*lines, Text(), headline(file, report)])


def _notice(notice: Notice) -> list[Text]:
    first, _, rest = str(notice).partition("\n")
    return [*_block(first, INDENT), *(_block(rest, INDENT * 2) if rest else [])]


def _suspects(report: Report) -> str:
    return "; ".join(place_of(line, report.cells) for line in report.suspect_lines)


def _test(test: TestResult, cells: list[Cell]) -> Iterator[Text]:
    yield Text.assemble(
        (f"{test.status:<7}", STYLES.get(test.status, "red")),
        f" {f'{test.points:g}/{test.max_points:g}':>7}  {one_line(test.title)}",
        (" (secret)" if test.secret else "", "dim"),
    )
    if test.detail:
        yield from _detail(test.detail, cells)
    elif test.message:
        yield from _block(test.message, INDENT)


def _detail(detail: Detail, cells: list[Cell]) -> Iterator[Text]:
    yield from _block(detail.summary, INDENT)
    if detail.call:
        yield from _labelled("call", _block(detail.call, style="cyan"))
    if detail.stdin is not None:
        yield from _labelled("input", _block(detail.stdin or "(nothing)", style="cyan"))
    sides = {"got": detail.got, "expected": detail.expected}
    shapes_differ = len({shown.shape for shown in sides.values() if shown}) > 1
    for label, shown in sides.items():
        if shown:
            shape = _block(shown.shape, style="bold") if shapes_differ else []
            yield from _labelled(label, [*shape, *_marked(shown, "red" if label == "got" else "green")])
    for frame in detail.frames:
        yield Text(f"{INDENT}{place_of(frame.line, cells)}, in {one_line(frame.function)}", "dim")
        yield from _block(frame.source.strip(), INDENT * 2)
    if detail.note:
        yield from _block(detail.note, INDENT, "yellow")


def _marked(shown: Shown, colour: str) -> Iterator[Text]:
    """The value's lines. Carets go under what differs, so that it shows without colour too."""
    marked = {index for start, end in shown.marks for index in range(start, end)}
    line, carets = Text(), ""
    for index, character in enumerate(shown.text + "\n"):
        if character == "\n":
            yield line
            if "^" in carets:
                yield Text(carets.rstrip(), colour)
            line, carets = Text(), ""
        else:
            piece = Text(printable(character), f"bold {colour}" if index in marked else "")
            line.append_text(piece)
            carets += ("^" if index in marked else " ") * piece.cell_len


def _labelled(label: str, lines: list[Text]) -> Iterator[Text]:
    for number, line in enumerate(lines):
        yield Text.assemble(INDENT, ((label if number == 0 else "").ljust(LABEL_WIDTH), "dim"), line)


def _block(text: str, indent: str = "", style: str = "") -> list[Text]:
    return [Text(indent + line, style) for line in printable(text).rstrip("\n").split("\n")]
