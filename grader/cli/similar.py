"""`grader similar`."""

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from grader.cli.common import CourseOption, console, errors, refuse
from grader.cli.grade import gather_files
from grader.cli.stored import DatabaseOption, DataOption, opened
from grader.course import Problem, load_course

SHOWN = 30


class _Work(NamedTuple):
    name: str
    author: Hashable
    code: str


def similar(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The problem.")],
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="Python files, notebooks, folders, or an LMS's zip."),
    ] = None,
    course: CourseOption = None,
    data: DataOption = None,
    database: DatabaseOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every pair, as a JSON list.")] = False,
) -> None:
    """Rank pairs of submissions by how alike they are: files, or a class's with --data."""
    from grader.authoring.printable import one_line
    from grader.cli.terminal import progress_bar
    from grader.similarity import compare

    if bool(files) == bool(data or (database and not files)):
        refuse("Give the files to compare, or else the class's --data or --database.")
    problem, works = _from_files(slug, course, files) if files else _from_class(slug, course, data, database)
    with progress_bar() as progress:
        task = progress.add_task("Comparing")
        found = compare(
            problem,
            [work.code for work in works],
            [work.author for work in works],
            lambda done, total: progress.update(task, completed=done, total=total),
        )
    for place in found.unread:
        errors.print(f"Not compared, as no Python code was found in it: {one_line(works[place].name)}")
    if found.is_too_short:
        errors.print(f"Answers to {slug} are too short to judge: independent ones are alike by nature.")
    pairs = [{"a": works[a].name, "b": works[b].name, "score": score} for a, b, score in found.pairs]
    if as_json:
        print(json.dumps(pairs))
        return
    for a, b, score in found.pairs[:SHOWN]:
        console.print(f"{score:.2f}  {one_line(works[a].name)}  {one_line(works[b].name)}")
    console.print(
        f"Submissions compared: {len(works) - len(found.unread)}. A score is a reason to look, and no proof."
    )


def _from_files(slug: str, course: Path | None, files: list[str]) -> tuple[Problem, list[_Work]]:
    problem = load_course(course, strict=False).problem(slug)
    found = gather_files(files, problem).submissions
    return problem, [
        _Work(each.file, each.student.key if each.student else Path(each.file), each.code) for each in found
    ]


def _from_class(
    slug: str, course: Path | None, data: Path | None, url: str | None
) -> tuple[Problem, list[_Work]]:
    from grader.server.classroom import marking, policies
    from grader.server.storage import facts

    with opened(data, url) as stored, stored.snapshot() as connection:
        served = facts.get(connection, "course_root")
        loaded = load_course(course or (Path(served) if served else None), strict=False)
        problem, policy = loaded.problem(slug), policies.with_course(connection, loaded)
        chosen = marking.work_of_class(connection, policy, slug)
    return problem, [_Work(each.person.roster_id or "", each.person.id, each.code) for each in chosen]


def register(app: typer.Typer) -> None:
    app.command()(similar)
