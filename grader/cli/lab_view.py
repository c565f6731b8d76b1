"""Shows labs, their progress and their results in a terminal."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from grader.cli.common import console, errors

if TYPE_CHECKING:
    from grader.labs import Lab
    from grader.labs.run_results import Results


def show_labs(labs: "Iterable[Lab]") -> None:
    from grader.labs.run_options import allowed

    for lab in labs:
        console.print(Text.assemble((lab.name, "bold"), f"  {lab.title}"))
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        table.add_row("methods", ", ".join(method.id for method in lab.settings.methods))
        table.add_row("problems", ", ".join(lab.problems) or "none")
        for control in lab.settings.all_controls:
            table.add_row(
                f"{control.name}={control.default}", f"{control.label}: {allowed(control.describe())}"
            )
        console.print(table, "", soft_wrap=False)


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], None]]:
    """Takes the share that is done. Standard error gets a bar if it is a terminal, else a line a tenth."""
    columns = TextColumn(title, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=errors, transient=True, redirect_stdout=False)
    task, tenths = bar.add_task("", total=1), 0

    def log(share: float) -> None:
        nonlocal tenths
        if int(share * 10) > tenths:
            tenths = int(share * 10)
            errors.print(f"{title}: {tenths * 10}%")

    if errors.is_terminal:
        with bar:
            yield lambda share: bar.update(task, completed=share)
    else:
        yield log


def show_results(lab: "Lab", results: "Results") -> None:
    plot = lab.settings.plot
    table = Table("Method", box=None, pad_edge=False)
    for heading in (plot.x, "Median", "Quartiles", "Seeds"):
        table.add_column(heading, justify="right")
    for method, curve in results.curves().items():
        x, y, lower, upper, seeds = (
            _figure(curve[part][-1]) for part in ("x", "y", "lower", "upper", "seeds")
        )
        table.add_row(method, x, y, f"{lower} to {upper}", seeds)
    console.print(Text(f"{lab.title}: {plot.y}", "bold"))
    console.print(table, soft_wrap=False)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
