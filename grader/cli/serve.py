"""`grader serve` and `grader worker`."""

import os
from typing import Annotated

import typer

from grader.cli.common import CourseOption, console, refuse
from grader.cli.stored import DatabaseOption, DataOption, refusals

SECRET_VARIABLE = "REPLAY_LAB_OIDC_SECRET"
SIGN_IN = "University sign-in"

JudgesOption = Annotated[
    int | None,
    typer.Option(
        min=0, max=256, help="How many submissions run at once.", show_default="the cores, from 2 to 8"
    ),
]


def serve(
    course: CourseOption = None,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8000,
    data: DataOption = None,
    database: DatabaseOption = None,
    url: Annotated[str | None, typer.Option(help="The address that visitors use, behind a proxy.")] = None,
    judges: JudgesOption = None,
    max_queue: Annotated[int, typer.Option(min=1, help="How many submissions may wait.")] = 2000,
    reload: Annotated[
        bool, typer.Option("--reload", help="Preview the course's files as they are saved.")
    ] = False,
    no_sign_in: Annotated[
        bool, typer.Option("--no-sign-in", help="Let other machines in although there is no roster.")
    ] = False,
    oidc_issuer: Annotated[
        str | None, typer.Option(metavar="URL", help="The OpenID Connect provider.", rich_help_panel=SIGN_IN)
    ] = None,
    oidc_client_id: Annotated[
        str | None, typer.Option(help=f"Its secret goes in ${SECRET_VARIABLE}.", rich_help_panel=SIGN_IN)
    ] = None,
    oidc_id_claim: Annotated[
        str | None,
        typer.Option(
            help="Match this claim to the roster's ids and logins. Users must not be able to change it.",
            rich_help_panel=SIGN_IN,
        ),
    ] = None,
    oidc_domain: Annotated[
        str | None,
        typer.Option(help="Let NAME@DOMAIN match the roster's login or id NAME.", rich_help_panel=SIGN_IN),
    ] = None,
) -> None:
    """Serve the site and the API."""
    from grader.server import run
    from grader.server.settings import OpenId, Settings, origin_of

    with refusals():
        open_id = None
        if oidc_issuer and oidc_client_id:
            secret = os.environ.get(SECRET_VARIABLE)
            open_id = OpenId(oidc_issuer, oidc_client_id, secret, oidc_id_claim, oidc_domain)
        elif oidc_issuer or oidc_client_id or oidc_id_claim or oidc_domain:
            refuse("University sign-in needs both --oidc-issuer and --oidc-client-id.")
        settings = Settings(
            course=course,
            data=data,
            database=database,
            host=host,
            port=port,
            url=url and origin_of(url),
            judges=_default_judges() if judges is None else judges,
            max_queue=max_queue,
            reload=reload,
            no_sign_in=no_sign_in,
            open_id=open_id,
        )
        run.serve(settings, console.print)


def worker(
    course: CourseOption = None,
    database: DatabaseOption = None,
    judges: JudgesOption = None,
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Serve Prometheus metrics on this port of loopback.")
    ] = None,
) -> None:
    """Grade for the servers that share a PostgreSQL database."""
    from grader.server import run

    if not database:
        refuse("A worker needs the --database of `grader serve`. With SQLite, the server grades by itself.")
    if judges == 0:
        refuse("A worker needs at least one judge.")
    with refusals():
        run.work(course, database, judges or _default_judges(), metrics_port)


def _default_judges() -> int:
    """At least two, so that one endless loop does not hold everybody up."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(max(cores, 2), 8)


def register(app: typer.Typer) -> None:
    app.command()(serve)
    app.command()(worker)
