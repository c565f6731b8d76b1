"""`grader site`."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.common import CourseOption, console, errors, refuse
from grader.course import Course, load_course
from grader.course.policy import Policy


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the site.")],
    course: CourseOption = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Publish the reference solutions too. Anyone can read them.")
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The class's data, for its extensions and the edits made in the page."
        ),
    ] = None,
    database: Annotated[str | None, typer.Option(metavar="URL", help="The same, in PostgreSQL.")] = None,
) -> None:
    """Write a static site that grades in the browser, for any file host and sub-path."""
    from grader.authoring.judges import cores, open_judges
    from grader.cli.terminal import progress_bar
    from grader.labs import load_labs
    from grader.site import Site, View
    from grader.site.export import UnfitFolder, check_folder, write_site
    from grader.site.rules import compiled_packages, listed

    loaded = load_course(course)
    load_labs(loaded)  # A broken lab is reported now, not after the slow part.
    now = datetime.now(UTC)
    policy, released = _policy(loaded, now, data, database, solutions=solutions)
    problems = {slug: problem for slug, problem in loaded.problems.items() if policy.is_public(slug, now)}
    published = released if solutions else set()
    view = View(
        hidden=frozenset(loaded.problems.keys() - problems.keys()),
        without_hints=frozenset(
            slug for each in policy.assignments if not each.hints for slug in each.points
        ),
        without_find_line=frozenset(
            slug for each in policy.assignments if not each.find_line for slug in each.points
        ),
    )
    try:
        check_folder(folder, loaded.root)
        # Only the course's own code runs here, so this works where there is no sandbox.
        with open_judges(cores(), sandbox=False, pyodide=False) as judges, progress_bar() as progress:
            made = judges.threads.map(judges.native.browser_payload, problems.values())
            tracked = progress.track(made, total=len(problems), description="Preparing the tests")
            payloads = dict(zip(problems, tracked, strict=True))
        pages = Site(loaded, lambda problem: payloads[problem.slug], backend=False, solutions=published)
        files = write_site(pages.files(view), folder)
    except UnfitFolder as error:
        refuse(str(error))
    except OSError as error:
        refuse(f"Cannot write {error.filename or folder}: {error.strerror}")

    count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
    console.print(f"Wrote {count} to {folder} ({sum(map(len, files.values())) / 1e6:.1f} MB).")
    for slug, problem in problems.items():
        if needed := compiled_packages(problem):
            errors.print(f"Warning: no test of {slug} can run there. A browser lacks {listed(needed)}.")
        elif not json.loads(payloads[slug])["tests"]:
            errors.print(f"Warning: no test of {slug} can run there. It has only secret tests.")
    exams = [slug for each in policy.assignments if each.is_exam for slug in each.points]
    if exams:
        errors.print(f"Left out, as a timed exam needs a server: {', '.join(exams)}")
    if unopened := [slug for slug in loaded.problems if slug not in (*problems, *exams)]:
        errors.print(f"Left out until they open; run this again then: {', '.join(unopened)}")
    if solutions and (withheld := [slug for slug in problems if slug not in published]):
        errors.print(f"No solution until their assignment has closed for everyone: {', '.join(withheld)}")


def _policy(
    course: Course, now: datetime, data: Path | None, url: str | None, *, solutions: bool
) -> tuple[Policy, set[str]]:
    """With the problems whose references may be published."""
    if not (course.assignments or data or url):
        return course.policy, set(course.problems)

    from grader.server.classroom import policies
    from grader.server.errors import Refusal
    from grader.server.release import released_references
    from grader.server.storage.database import open_database

    try:
        database = open_database(data, url, create=False)
    except Refusal as error:
        if data or url:
            refuse(str(error))
        if solutions:
            errors.print("Extensions are not known, as no --data or --database was given.")
        return course.policy, released_references(course.policy, now)
    with database, database.snapshot() as connection:
        policy = policies.with_course(connection, course)
        return policy, released_references(policy, now, connection)


def register(app: typer.Typer) -> None:
    app.command("site")(site)
