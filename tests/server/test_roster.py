"""Rosters as people save them, and what importing one does."""

import csv
import io

import pytest
from openpyxl import Workbook

from grader.server.classroom import people
from grader.server.classroom.roster_file import read_roster
from grader.server.errors import Refusal
from grader.server.storage.database import open_database

CLEAN = "id,name,email\n00123,Zoë Müller,zoe@example.edu\n7,Chidi Okafor,chidi@example.edu\n"
EXPECTED = [("00123", "Zoë Müller", "zoe@example.edu"), ("7", "Chidi Okafor", "chidi@example.edu")]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (4410),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",5501,00123,zoe@example.edu,Lab 1,9.00,90.00
"Okafor, Chidi",5502,,cokafor,Lab 2,,
"Student, Test",5999,,0f3a9c,Lab 1,,
"""
SAVED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Excel's CSV on Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "a separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "other headings": CLEAN.replace("id,name,email", "Student ID , FULL NAME,E-mail"),
    "capitals": CLEAN.replace("id,name,email", "ID,NAME,EMAIL"),
    "blank rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "title rows": 'Roster for Sums 101, autumn\n"Name, or id",,\n\n' + CLEAN,
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "ids marked as text": CLEAN.replace("00123", '="00123"').replace("7,", "'7,"),
    "odd spaces": CLEAN.replace(" ", "\xa0").replace(",", ", ").replace("zoe", "\u200bzoe"),
    "decomposed accents": CLEAN.replace("ë", "e\u0308"),
    "a repeated header": CLEAN.replace("7,", "id,name,email\n7,"),
    "Moodle's export": (
        'First name,Last name,"ID number",Institution,"Email address"\n'
        'Zoë,Müller,00123,"Arts,\nand Sciences",zoe@example.edu\nChidi,Okafor,7,,chidi@example.edu'
    ),
    "row numbers beside student ids": (
        "ID,Email,Name,Student number\n1,zoe@example.edu,Zoë Müller,00123\n2,chidi@example.edu,Chidi Okafor,7"
    ),
}
OURS = "Student,ID,SIS User ID,SIS Login ID,Section"
ANN = ("s001", "ann@example.edu", "ann@example.edu")
EXPORTED = {
    "Canvas, with split names": (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,HW (11)\n    Points Possible,,,,,,10\n"
        "Doe,Ann,101,s001,ann@example.edu,Lab 1,9\nStudent,Test,999,,0a1b2c3d4e5f,Lab 1,",
        ANN,
    ),
    "Canvas, with the teacher's columns": (
        f'{OURS},Role,Email\n"Doe, Ann",101,s001,ann@example.edu,L,lead,no',
        ANN,
    ),
    "Canvas in French": (
        f"{OURS}\nPoints possibles,,,,\nAnn Doe,101,s001,ann@example.edu,L\nÉlève test,9,,{'4f' * 20},L",
        ANN,
    ),
    "Canvas, with a login": (f"{OURS}\nAnn Doe,101,,deadbeef,L", ("101", "", "deadbeef")),
    "Moodle's participants": (
        'First name,Last name,Email address,Groups\nAnn,Doe,ann@example.edu,"Lab 1, A"',
        ("ann@example.edu", "ann@example.edu", ""),
    ),
    "Moodle, with no number": (
        "First name,Last name,Username,ID number,Email address\nAnn,Doe,adoe,,ann@example.edu",
        ("adoe", "ann@example.edu", "adoe"),
    ),
    "Moodle in German": (
        "Vorname,Nachname,ID-Nummer,Abteilung,E-Mail-Adresse\nAnn,Doe,s001,,ann@example.edu",
        ("s001", "ann@example.edu", ""),
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#00123,#adoe,Doe,Ann,a@b.edu,#",
        ("00123", "a@b.edu", "adoe"),
    ),
    "Blackboard, with its preview user": (
        "Last Name,First Name,Username,Student ID\nDoe,Ann,adoe,1\nRoe_PreviewUser,Jo,jroe_previewuser,",
        ("1", "", "adoe"),
    ),
    "Blackboard": (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n"Doe"\t"Ann"\t"adoe"\t"00123"'.encode("utf-16"),
        ("00123", "", "adoe"),
    ),
}
REFUSED = {
    "Row 2 .Zoë Müller. and row 4 .Al. have the same id, '00123'": CLEAN + "00123,Al,al@example.edu",
    "Row 2 .Al. and row 3 .Al. have the same id": "id,name,section\n1,Al,Lab 1\n1,Al,Lab 1",
    "Row 2 .Al. and row 3 .Bo. have the same id": "id,name,section\n1,Al,Lab 1\n1,Bo,Lab 2",
    "Row 4: it has more cells": CLEAN + "8,Lee, Ana,ana@example.edu",
    "Row 4: 'Ana' is not an e-mail address": CLEAN + "8,Lee, Ana",
    "Row 4: 'Ana' has no id": CLEAN + ",Ana,ana@example.edu",
    "Row 4: the id '1.23E.08' was saved as a number": CLEAN + "1.23E+08,Ana,ana@example.edu",
    "Row 2 opens a quotation mark": CLEAN.replace("Zoë", '"Zoë'),
    "Row 2: the role 'boss'": "id,name,email,role\n1,Ana,ana@example.edu,boss",
    "Row 4: a cell is over 250": CLEAN + f"8,{'a' * 251},a@example.edu",
    "no column headed id or name": CLEAN.partition("\n")[2],
    "Two columns are headed 'email'": CLEAN.replace("email", "email,E-mail"),
    "lists nobody": "id,name,email\n",
    "is empty": "",
    "a workbook": b"PK\x03\x04\x14\x00",
    "encoding": b"\x89PNG\x00\x81\x8d\x00\x00",
    "HTML or XML": "\ufeff\n<HTML><table><tr><th>id</th><th>name</th></tr></table>",
    "over 2 MiB": CLEAN * 40_000,
}


def read(content):
    return read_roster(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("way", SAVED)
def test_a_saved_roster_reads_as_the_clean_one(way):
    assert [(p.roster_id, p.name, p.email) for p in read(SAVED[way]).people] == EXPECTED


@pytest.mark.parametrize(
    "name", ["李 明", "Иван Петров", "Nguyễn Thị Hồng", "محمد علي", "Ā", "Þór ✨", "Ł Ø ß"]
)
def test_utf_8_is_never_taken_for_another_encoding(name):
    roster = read(f"id,name,email\n1,{name},a@example.edu\n")
    assert (roster.people[0].name, roster.notes) == (name, [])


@pytest.mark.parametrize("source", EXPORTED)
def test_an_lms_export_gives_its_one_student(source):
    content, expected = EXPORTED[source]
    (person,) = read(content).people
    assert (person.roster_id, person.email, person.login) == expected
    assert person.name in ("Ann Doe", "Doe, Ann") and person.role is None
    assert any("no e-mail address" in note for note in read(content).notes) == (not person.email)


def test_a_row_for_each_of_a_persons_sections_gives_one_person_in_them_all():
    roster = read("id,name,section\n1,Al,Lecture\n2,Bo,Lecture\n1,Al,Lab 2\n1,Al,Seminar")
    assert [(p.name, p.section) for p in roster.people] == [
        ("Al", "Lecture, Lab 2, Seminar"),
        ("Bo", "Lecture"),
    ]


def test_staff_need_no_id_where_students_have_one():
    roster = read("Name,SID,Email,Role\nAl,001,al@example.edu,Student\nBo,,bo@example.edu,TA")
    assert [(p.roster_id, p.role) for p in roster.people] == [
        ("001", "student"),
        ("bo@example.edu", "assistant"),
    ]


def test_a_workbook_reads_as_its_cells_are_shown():
    book = Workbook()
    book.active.append(["Notes for the term"])
    sheet = book.create_sheet()
    for row in [
        ["Sums 101"],
        [],
        ["id", "name", "email"],
        [123, *EXPECTED[0][1:]],
        [7.0, *EXPECTED[1][1:], "late"],
    ]:
        sheet.append(row)
    sheet["A4"].number_format = "00000"
    book.save(saved := io.BytesIO())
    assert [(p.roster_id, p.name, p.email) for p in read(saved.getvalue()).people] == EXPECTED


def test_a_guessed_encoding_is_pointed_out():
    assert "Windows-1252" in read(CLEAN.encode("cp1252")).notes[0]


@pytest.mark.parametrize("cause", REFUSED)
def test_a_faulty_roster_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])


class Class:
    def __init__(self, grader, folder):
        self.grader, self.data, self.file = grader, folder / "data", folder / "roster.csv"

    def take(self, text, *options, **more):
        self.file.write_text(text, encoding="utf-8")
        return self.grader("roster", "import", self.file, "--data", self.data, *options, **more).output

    def people(self):
        with open_database(self.data, None) as database, database.read() as connection:
            return {person.roster_id: person for person in people.everyone(connection)}

    def marks(self, format):
        text = self.grader("marks", "--data", self.data, "--format", format).stdout
        return list(csv.reader(io.StringIO(text)))


@pytest.fixture
def ours(grader, tmp_path):
    return Class(grader, tmp_path)


@pytest.mark.parametrize("typed", ["n\n", ""])
def test_an_import_previews_and_waits_for_a_yes(ours, typed):
    assert "Zoë Müller" in ours.take(CLEAN, typed=typed, status=2)
    assert ours.people() == {}
    ours.take(CLEAN, typed="y\n")
    assert ours.people().keys() == {"00123", "7"}


def test_the_same_roster_with_one_new_row_adds_exactly_one(ours):
    ours.take(CLEAN, "--yes")
    before = ours.people()
    assert "1 new, 0 changed, 2 unchanged" in ours.take(CLEAN + "8,Ana,ana@example.edu", "--yes")
    after = ours.people()
    assert after.pop("8").name == "Ana"
    assert after == before


def test_unknown_headings_are_shown_and_can_be_chosen(ours):
    finnish = "Kurssi 1\nTunnus;Etunimi;Sukunimi\n007;Ann;Doe"
    assert "'Tunnus', 'Etunimi', 'Sukunimi'" in " ".join(ours.take(finnish, "--yes", status=2).split())
    ours.take(finnish, "--yes", "--column", "id=tunnus", "--column", "first=2", "--column", "last=Sukunimi")
    assert ours.people()["007"].name == "Ann Doe"


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_with_no_ids_and_one_with_them_name_the_same_people(ours, order):
    for text in [CLEAN, "name,email\nZoë Müller,zoe@example.edu"][::order]:
        ours.take(text, "--yes")
    assert len(ours.people()) == 2


def test_two_rows_with_one_id_change_nothing(ours):
    ours.take(CLEAN, "--yes")
    before = ours.people()
    ours.take(CLEAN + "8,Ana,ana@example.edu\n8,Bo,bo@example.edu", "--yes", status=2)
    assert ours.people() == before


def test_an_id_that_lost_its_zeros_does_not_become_a_second_student(ours):
    ours.take(CLEAN, "--yes")
    assert "leading zeros" in ours.take(CLEAN.replace("00123", "123"), "--yes", status=2)


def test_students_are_dropped_only_when_asked_and_can_come_back(ours):
    ours.take(CLEAN, "--yes")
    ours.grader("roster", "add", "p1", "Prof", "p@example.edu", "--role", "instructor", "--data", ours.data)
    shorter = CLEAN.rpartition("7,")[0]
    ours.take(shorter, "--yes")
    assert [row[0] for row in ours.marks("plain")] == ["id", "7", "00123"]
    ours.take(shorter, "--yes", "--drop-missing")
    assert [row[0] for row in ours.marks("plain")] == ["id", "00123"]
    ours.take(CLEAN + "p1,Prof,p@example.edu", "--yes")
    assert all(person.active for person in ours.people().values())
    assert ours.people()["p1"].role == "instructor"


def test_a_canvas_export_imports_and_gets_its_own_columns_back(ours):
    ours.take(CANVAS, "--yes")
    assert {key: person.email for key, person in ours.people().items()} == {
        "00123": "zoe@example.edu",
        "5502": "",
    }
    header, points, *rows = ours.marks("canvas")
    assert header[:5] == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    assert points[:6] == ["Points Possible", "", "", "", "", "10"]
    assert [row[:5] for row in rows] == [
        ["Müller, Zoë", "5501", "00123", "zoe@example.edu", "Lab 1"],
        ["Okafor, Chidi", "5502", "", "cokafor", "Lab 2"],
    ]
    assert [row[0] for row in ours.marks("moodle")] == ["ID number", "00123", "5502"]


def test_a_formula_stays_text_in_every_export(ours):
    ours.take("id,name,email,section\n-1,=1+1,+a@example.edu,@SUM(1)\n", "--yes")
    assert ours.marks("plain")[1][:4] == ["'-1", "'=1+1", "'+a@example.edu", "'@SUM(1)"]
    assert ours.marks("canvas")[2][:5] == ["'=1+1", "", "'-1", "'+a@example.edu", "'@SUM(1)"]
    assert ours.marks("moodle")[1][0] == "'+a@example.edu"
    links = ours.grader("roster", "links", "--data", ours.data).stdout
    assert "'-1,'=1+1,'+a@example.edu,http://127.0.0.1:8000/class/link/" in links
    assert "0 new, 0 changed, 1 unchanged" in ours.take(links, "--yes")


def test_commands_that_only_read_make_no_database(ours):
    assert "There is no database" in ours.grader("marks", "--data", ours.data, status=2).output
    assert not ours.data.exists()
