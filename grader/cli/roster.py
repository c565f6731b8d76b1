"""`grader roster`: the people of a class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Table

from grader.cli.common import console, errors, refuse
from grader.cli.stored import DatabaseOption, DataOption, YesOption, confirm, opened, print_file, refusals

if TYPE_CHECKING:
    from grader.server.classroom.roster import Plan

PersonId = Annotated[str, typer.Argument(metavar="ID", help="As on the roster.")]
UrlOption = Annotated[
    str | None, typer.Option(help="The site's address.", show_default="where it was last served")
]
# A roster is the same for any course. Scripts may still give every command the same options.
AnyCourse = Annotated[Path | None, typer.Option("--course", hidden=True)]

roster_app = typer.Typer(help="The people of a class, and how they sign in.", no_args_is_help=True)


@roster_app.command("import")
def import_file(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV or .xlsx: ids and names, or an LMS's export.")
    ],
    data: DataOption = None,
    database: DatabaseOption = None,
    drop_missing: Annotated[
        bool,
        typer.Option("--drop-missing", help="Drop students who are not in the file. Their work is kept."),
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT=HEADING",
            help="Which column holds the id, name, first, last, email, login, role or section.",
        ),
    ] = None,
    yes: YesOption = False,
    course: AnyCourse = None,
) -> None:
    """Show what a roster would change, then apply it. From then on, the site needs sign-in."""
    from grader.server.classroom import roster
    from grader.server.classroom.roster_columns import UnknownColumns
    from grader.server.classroom.roster_file import read_roster
    from grader.server.classroom.spreadsheet import MAX_BYTES

    chosen = {
        what.strip(): heading.strip() for what, _, heading in (each.partition("=") for each in column or ())
    }
    try:
        with refusals(), file.open("rb") as stream:
            try:
                listed = read_roster(stream.read(MAX_BYTES + 1), chosen)
            except UnknownColumns as unknown:
                refuse(f"{unknown}\nChoose the columns, as in --column id=HEADING --column name=HEADING.")
    except OSError as error:
        refuse(f"Cannot read {file}: {error.strerror}")
    with opened(data, database, create=True) as stored:
        with stored.read() as connection:
            preview = roster.plan(connection, listed, drop_missing=drop_missing)
        _show(preview)
        if not (preview.additions or preview.updates):
            return
        confirm("Apply this?", yes=yes)
        with stored.write_alone() as connection:
            plan = roster.plan(connection, listed, drop_missing=drop_missing)
            roster.apply(connection, None, plan, preview.fingerprint)
    console.print("Applied. `grader roster links` prints everybody's sign-in link.")


@roster_app.command()
def add(
    roster_id: PersonId,
    name: str,
    email: str,
    role: Annotated[
        Literal["student", "assistant", "instructor"] | None, typer.Option(show_default="student")
    ] = None,
    data: DataOption = None,
    database: DatabaseOption = None,
) -> None:
    """Add one person, or change one who is there."""
    from grader.server.classroom import roster
    from grader.server.classroom.roster_file import RosterFile, listed
    from grader.server.classroom.spreadsheet import clean

    try:
        person = listed(
            1, {"id": clean(roster_id), "name": clean(name), "email": clean(email), "role": role or ""}
        )
    except ValueError as error:
        refuse(f"Cannot add this person: {error}.")
    with opened(data, database, create=True) as stored, stored.write_alone() as connection:
        plan = roster.plan(connection, RosterFile([person], []))
        roster.apply(connection, None, plan)
    _show(plan)


@roster_app.command()
def links(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID...]", show_default="everybody")] = None,
    data: DataOption = None,
    database: DatabaseOption = None,
    url: UrlOption = None,
    only_new: Annotated[bool, typer.Option("--new", help="Only people who have no link yet.")] = False,
) -> None:
    """Print new personal sign-in links as CSV, for a mail merge. Earlier links keep working."""
    from grader.server.classroom import credentials, exports, people
    from grader.server.settings import origin_of
    from grader.server.storage import facts

    with opened(data, database) as stored, stored.write() as connection:
        site = origin_of(url) if url else facts.get(connection, "url") or "http://127.0.0.1:8000"
        named = [people.by_roster_id(connection, each) for each in ids or ()]
        skipped = credentials.with_links(connection) if only_new else set()
        owners = [p for p in named or people.active(connection) if p.id not in skipped]
        made = credentials.new_links(connection, None, owners, site)
    print_file(exports.links_csv(owners, made))
    errors.print(f"Links made: {len(made)}, to {site}. Each signs its holder in, so keep them private.")


@roster_app.command()
def token(roster_id: PersonId, data: DataOption = None, database: DatabaseOption = None) -> None:
    """Print a new API token, which acts as this person."""
    from grader.server.classroom import credentials, people

    with opened(data, database) as stored, stored.write() as connection:
        secret = credentials.new_token(
            connection, None, people.by_roster_id(connection, roster_id), "command line"
        )
    print(secret)


@roster_app.command()
def revoke(roster_id: PersonId, data: DataOption = None, database: DatabaseOption = None) -> None:
    """End a person's links, sessions and API tokens."""
    from grader.server.classroom import credentials, people

    with opened(data, database) as stored, stored.write() as connection:
        person = people.by_roster_id(connection, roster_id)
        credentials.revoke(connection, None, person)
    console.print(f"{person.name} is signed out everywhere, and their links and tokens no longer work.")


@roster_app.command()
def export(roster_id: PersonId, data: DataOption = None, database: DatabaseOption = None) -> None:
    """Print all that is stored about a person, as JSON."""
    from grader.server.classroom import people, privacy

    with opened(data, database) as stored, stored.snapshot() as connection:
        print(privacy.export(connection, people.by_roster_id(connection, roster_id)))


@roster_app.command()
def erase(
    roster_id: PersonId, data: DataOption = None, database: DatabaseOption = None, yes: YesOption = False
) -> None:
    """Erase a person, with their work and marks."""
    from grader.server.classroom import people, privacy

    with opened(data, database) as stored:
        with stored.read() as connection:
            person = people.by_roster_id(connection, roster_id)
        confirm(f"Erase {person.name}, with their work and marks, for good?", yes=yes)
        privacy.erase(stored, None, person)
    console.print("Erased. Backups made before now still hold their data.")


def _show(plan: "Plan") -> None:
    table = Table("", "Id", "Name", "", box=None)
    for column in table.columns:
        column.overflow = "fold"
    for new in plan.additions:
        details = [new.email or "no e-mail address", new.role, new.section]
        table.add_row("new", new.roster_id, new.name, ", ".join(filter(None, details)))
    for update in plan.updates:
        table.add_row("changed", update.person.roster_id, update.person.name, update.describe())
    if table.rows:
        console.print(table, soft_wrap=False)
    console.print("\n".join([*plan.notes, f"{plan.summary}."]))


def register(app: typer.Typer) -> None:
    app.add_typer(roster_app, name="roster")
