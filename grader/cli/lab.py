"""`grader lab`."""

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.common import EXIT_FAILED, EXIT_USAGE, CourseOption, console, errors, refuse
from grader.cli.outputs import check_output
from grader.course import Course, load_course

if TYPE_CHECKING:
    from grader.labs import Lab
    from grader.labs.run import Job
    from grader.labs.run_results import Results

EXIT_INTERRUPTED = 130
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def run_lab(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="The lab. Without it, list the labs and their options."),
    ] = None,
    course: CourseOption = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Change an option. Repeatable.")
    ] = None,
    methods: Annotated[
        list[str] | None, typer.Option("--method", metavar="ID", help="Run only this method. Repeatable.")
    ] = None,
    solutions: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="Your own SLUG.py, or a folder of such files. They run unconfined. Repeatable.",
            show_default="the references",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save the plot: PNG, SVG or PDF.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Save every seed's points.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results and curves as JSON.")] = False,
) -> None:
    """Run a lab: an experiment on the reference solutions, or on your own."""
    # A lab's matrices are small: more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from grader.cli.lab_view import show_labs, show_results
    from grader.labs.load import lab_names, load_lab, load_labs

    loaded = load_course(course, strict=False)
    if name is None:
        if settings or methods or solutions or plot or csv or as_json:
            refuse(f"Name the lab to run. This course has: {', '.join(lab_names(loaded)) or 'none'}.")
        labs = load_labs(loaded)
        return show_labs(labs.values()) if labs else console.print("This course has no labs.")
    lab = load_lab(loaded, name)
    _check_outputs(plot, csv)

    job, own = _make_job(loaded, lab, settings or [], methods or [], solutions or [])
    results, status = _play(job, own)
    curves = results.curves()
    if curves and not as_json:
        show_results(lab, results)
    if as_json and not status:
        finals = {method: curve["y"][-1] for method, curve in curves.items()}
        lines = {method: {"x": curve["x"], "y": curve["y"]} for method, curve in curves.items()}
        print(json.dumps({"schema": 1, "lab": name, "results": finals, "curves": lines}))
    # A run that is cut short still saves what it found.
    if curves and (plot or csv):
        _save(job, results, plot, csv)
    raise typer.Exit(status)


def _check_outputs(plot: Path | None, csv: Path | None) -> None:
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        refuse(f"Cannot write {plot}: a plot's name must end in one of {', '.join(PLOT_SUFFIXES)}.")
    if plot:
        check_output(plot, plot.suffix.lower())
    if csv:
        check_output(csv, ".csv")


def _make_job(
    course: Course, lab: "Lab", settings: list[str], methods: list[str], paths: list[Path]
) -> "tuple[Job, list[str]]":
    """Also returns the problems whose solutions are the user's."""
    from grader.cli.lab_solutions import find_solutions
    from grader.labs.run import choose_methods, make_job
    from grader.labs.run_options import OptionError

    if malformed := [setting for setting in settings if "=" not in setting]:
        refuse(f"--set takes OPTION=VALUE, not '{malformed[0]}'")
    options = dict(setting.split("=", 1) for setting in settings)
    payload = lab.payload()
    try:
        needed = dict.fromkeys(slug for slugs in choose_methods(payload, methods).values() for slug in slugs)
        own = {slug: found for slug, found in find_solutions(paths, lab.problems).items() if slug in needed}
        sources = {slug: own[slug].code if slug in own else course.problem(slug).reference for slug in needed}
        job = make_job(payload, sources, options, methods)
    except OptionError as error:
        refuse(str(error))
    for slug in needed if paths else ():
        errors.print(f"{slug}: {own[slug].file if slug in own else 'the reference'}")
    return job, list(own)


def _play(job: "Job", own: list[str]) -> "tuple[Results, int]":
    """Returns what was found, and the exit status."""
    from grader.authoring.printable import printable
    from grader.cli.lab_view import progress
    from grader.labs.run import play
    from grader.labs.run_code import LabError

    results = job.empty_results()
    try:
        # What a solution prints must not end up in the JSON.
        with progress(job.lab["title"]) as show, redirect_stdout(sys.stderr):
            for event in play(job):
                results.add(*event)
                show(results.progress())
    except KeyboardInterrupt:
        errors.print(f"Stopped at {results.progress():.0%}.")
        return results, EXIT_INTERRUPTED
    except LabError as error:
        errors.print(printable(str(error)))
        suspects = [slug for slug in own if error.problem in (None, slug)]
        if suspects:
            errors.print(f"Check your solution of {', '.join(suspects)} with `grader grade`.")
        return results, EXIT_FAILED if suspects else EXIT_USAGE
    return results, 0


def _save(job: "Job", results: "Results", plot: Path | None, csv: Path | None) -> None:
    from grader.labs.figure import save_data, save_plot

    if csv:
        save_data(csv, results)
    if plot:
        save_plot(plot, job.lab, results)


def register(app: typer.Typer) -> None:
    app.command("lab")(run_lab)
