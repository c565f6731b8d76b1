"""Migrations, backups, and a person's data."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from grader.course import load_course
from grader.server.classroom import (
    credentials,
    decisions,
    drafts,
    feedback,
    gradebook,
    marking,
    policy_changes,
    privacy,
    rubrics,
)
from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now
from grader.server.storage.database import FILE_NAME, open_database
from grader.server.storage.tables import metadata
from tests.support.arithmetic import write_course
from tests.support.classroom import enrol_all, hand_in

ODD_CODE = "# β \0 \ud800 \r\nmarker_of_zoe = 1"
DRAFTS = [f"{ODD_CODE} # on the laptop", f"{ODD_CODE} # on the phone"]


@pytest.fixture
def sums(tmp_path):
    return load_course(write_course(tmp_path / "course"))


def fill(database, course):
    zoe, bo = enrol_all(database, {"00123": "Zoë Müller", "2": "Bo"})
    work = hand_in(database, course, zoe.person, 3, code=ODD_CODE).key
    hand_in(database, course, bo.person, None)
    with database.write() as connection:
        decisions.override(
            connection, course.policy, zoe.person, bo.person, "double", points=1, reason="Spoken test"
        )
        rubrics.save_item(connection, bo.person, "double", rubrics.Item(0, "Tidy", 2))
        marking.save(connection, bo.person, zoe.person, "double", work, revision=0, item_ids=[1])
        feedback.comment(connection, bo.person, work, 1, "Well done, marker_of_zoe")
        feedback.send(connection, zoe.person, work, "question", "Why, marker_of_zoe?")
        for number, code in enumerate(DRAFTS):
            drafts.save(connection, zoe.person, "double", drafts.Draft(code, utc_now(), number, []))
    return zoe, bo


def contents(database):
    with database.read() as connection:
        return {
            name: connection.execute(select(t).order_by(*t.primary_key)).all()
            for name, t in metadata.tables.items()
        }


def where(database):
    return (
        ["--database", database.conninfo] if database.is_postgres else ["--data", Path(str(database)).parent]
    )


def test_the_migrations_make_the_tables_that_the_code_uses(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def write_first_release(path, dump="first_release.sql"):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name(dump).read_text(encoding="utf-8"))


def check_first_release(database, sums):
    """All is there, and what later versions added can be used."""
    with database.write() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        bo, zoe = gradebook.gradebook(connection, sums.policy).rows
        assert [(row.person.name, row.points) for row in (bo, zoe)] == [("Bo", 1), ("Zoë Müller", 7.5)]
        drafts.save(connection, zoe.person, "double", drafts.Draft("new", utc_now(), 1, []))
        exported = json.loads(privacy.export(connection, zoe.person))
    assert (exported["submissions"][0]["code"], exported["drafts"][0]["code"]) == (ODD_CODE, "new")


def test_a_database_of_the_first_release_opens_whole(tmp_path, sums):
    write_first_release(tmp_path / FILE_NAME)
    with open_database(tmp_path, None) as database:
        check_first_release(database, sums)


def test_a_backup_of_the_first_release_restores_whole(database, sums, grader, tmp_path):
    write_first_release(tmp_path / "old.backup")
    grader("restore", tmp_path / "old.backup", *where(database))
    check_first_release(database, sums)


def test_a_term_of_the_first_release_keeps_its_marks_and_extensions(tmp_path, grader):
    write_first_release(tmp_path / FILE_NAME, "first_release_term.sql")
    policy = """[[assignments]]\nid = "hw1"\nproblems = { double = 20 }\ndue = 2026-03-02\ncloses = 2026-03-06
    late = { percent = 5, percent_per_day = 10 }\nattempts = 2"""
    course = write_course(tmp_path / "course", policy)
    # The release printed the same, except for a 0 where the only submission did not load.
    expected = ["15", "17", "5", "", "18"]

    def totals(*more):
        return [line.split(",")[-1] for line in grader("marks", "--data", tmp_path, *more).stdout.split()[1:]]

    assert totals("--course", course) == expected
    with open_database(tmp_path, None) as database, database.write_alone() as connection:
        for written in (policy, policy.replace("hw1", "renamed")):
            policy_changes.adopt(connection, None, load_course(write_course(course, written)))
    assert totals() == expected


def test_a_database_of_a_later_release_is_left_alone(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(Refusal, match="newer Replay Lab"):
        database.migrate()


@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
def test_a_backup_restores_whole_into_either_database(database, into, postgres, sums, grader, tmp_path):
    zoe, _ = fill(database, sums)
    backup = tmp_path / "class.backup"
    grader("backup", backup, *where(database))
    assert backup.stat().st_mode & 0o077 == 0
    with open_database(
        tmp_path / "new", postgres.new_database() if into == "postgresql" else None
    ) as restored:
        grader("restore", backup, *where(restored))
        assert contents(restored) == contents(database)
        with restored.read() as connection:
            assert credentials.holder(connection, "token", zoe.token) == zoe.person
        hand_in(restored, sums, enrol_all(restored, {"3": "Cy"})[0].person, 4)
        assert len(contents(restored)["submissions"]) == 3


def test_backup_and_restore_overwrite_nothing(database, sums, grader, tmp_path):
    fill(database, sums)
    backup, before = tmp_path / "class.backup", contents(database)
    grader("backup", backup, *where(database))
    assert "already exists" in grader("backup", backup, *where(database), status=2).output
    assert "is in use" in grader("restore", backup, *where(database), status=2).output
    assert contents(database) == before
    backup.write_bytes(backup.read_bytes()[:20_000])
    assert "is damaged" in grader("restore", backup, "--data", tmp_path / "new", status=2).output


def test_a_person_is_exported_whole_and_then_erased(database, sums, grader):
    zoe, _ = fill(database, sums)
    exported = grader("roster", "export", "00123", *where(database)).stdout
    (submission,) = json.loads(exported)["submissions"]
    assert (submission["code"], submission["results"][0]["report"]["score"]) == (ODD_CODE, 3)
    held = [json.loads(exported)[part] for part in ("displaced_drafts", "drafts")]
    assert [draft["code"] for (draft,) in held] == DRAFTS
    assert all(words in exported for words in ("Tidy", "Well done", "Why, "))
    assert "Bo" not in exported and credentials.digest(zoe.token) not in exported

    grader("roster", "erase", "00123", *where(database), typed="n\n", status=2)
    grader("roster", "erase", "00123", *where(database), "--yes")
    left = str(contents(database))
    assert "Spoken test" in left
    if not database.is_postgres:
        left += "".join(
            file.read_bytes().decode(errors="replace") for file in Path(str(database)).parent.iterdir()
        )
    assert not [trace for trace in ("Müller", "00123@", "marker_of_zoe", zoe.person.key) if trace in left]


def test_no_secret_is_stored(database, sums):
    zoe, _ = fill(database, sums)
    with database.write() as connection:
        session = credentials.new_session(connection, zoe.person)
    stored = str(contents(database))
    for secret in (zoe.token, zoe.link_path.rpartition("/")[2], session):
        assert secret not in stored
        assert credentials.digest(secret) in stored
