"""Which column of a roster holds what: by its heading, or as the instructor has chosen."""

import re
from collections.abc import Mapping

from anyascii import anyascii

from grader.server.errors import Refusal

# Headings without case, accents, spaces or punctuation. Of several for one thing, the first here wins.
HEADINGS = {
    "id": "sisuserid studentid studentnumber studentno idnumber idnummer matrikelnummer "
    "numerodidentification numerodeid id orgdefinedid userid netid sid",
    "name": "name fullname studentname student displayname",
    "first": "firstname givenname givennames forename first vorname prenom nombre",
    "last": "lastname surname familyname last nachname nomdefamille nom apellidos",
    "email": "email emailaddress studentemail mail emailadresse adressedecourriel direcciondecorreo",
    "login": "sisloginid username login loginid upn userprincipalname anmeldename",
    "role": "role",
    "section": "section group groups gruppen groupes grupos",
}
LABELS = {"name": "full name", "first": "first name", "last": "last name", "email": "e-mail address"}
MOODLE_IDS = {"idnumber", "idnummer", "numerodidentification", "numerodeid"}
"""Moodle leaves this column blank for anyone who was given no number."""

Columns = dict[str, int]
Chosen = Mapping[str, str]
"""By meaning, a heading or a column's number. A blank means that there is no such column."""


class UnknownColumns(Refusal):
    """The instructor has to choose among `header`."""

    def __init__(self, message: str, header: list[str], columns: Columns) -> None:
        super().__init__(message)
        self.header, self.columns = header, columns


def fold(heading: str) -> str:
    return re.sub(r"[\W_]", "", anyascii(heading).casefold())


def likeness(cells: list[str], chosen: Chosen) -> int:
    """How much a row looks like the header."""
    named = {fold(heading) for heading in chosen.values()} - {""}
    return len(_known(cells)) + 10 * len(named.intersection(map(fold, cells)))


def columns_of(header: list[str], chosen: Chosen) -> Columns:
    """Raises a Refusal, which is UnknownColumns if choosing columns would help."""
    own = header[: canvas["Section"] + 1] if (canvas := canvas_columns(header)) else header
    columns = _known(own)
    for place in columns.values():
        if not chosen and list(map(fold, own)).count(fold(own[place])) > 1:
            raise UnknownColumns(
                f"Two columns are headed '{own[place]}'. Choose one, or rename one.", header, columns
            )
    picked = {meaning: _place(header, meaning, heading) for meaning, heading in chosen.items() if heading}
    columns = {
        m: place for m, place in columns.items() if m not in chosen and place not in picked.values()
    } | picked
    if columns.keys() >= {"first", "name"} and "last" not in columns:  # As in "Vorname, Name".
        columns["last"] = columns.pop("name")
    present = {
        "id": columns.keys() & {"id", "login", "email"},
        "name": "name" in columns or {"first", "last"} <= columns.keys(),
    }
    if missing := [name for name, found in present.items() if not found]:
        seen = ", ".join(f"'{cell[:40]}'" for cell in header[:12])
        message = f"The roster has no column headed {' or '.join(missing)}. The likeliest header has {seen}."
        raise UnknownColumns(message, header, columns)
    return columns


def canvas_columns(header: list[str]) -> Columns:
    """Empty unless the file is Canvas's, which leaves out the SIS columns for some teachers.

    Its own columns end with Section. Those after it are the teacher's, whatever they are called.
    """
    folded = [fold(cell) for cell in header]
    own = folded[: folded.index("section") + 1] if "section" in folded else []
    names = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section")
    found = {name: own.index(fold(name)) for name in names if fold(name) in own}
    is_canvas = own[:2] == ["student", "id"] or header[:3] == ["LastName", "FirstName", "ID"]
    is_ours = {"email", "role"}.intersection(own)
    return found if (is_canvas or "SIS User ID" in found) and "ID" in found and not is_ours else {}


def _known(header: list[str]) -> Columns:
    folded = [fold(cell) for cell in header]
    return {
        meaning: places[0]
        for meaning, names in HEADINGS.items()
        if (places := [folded.index(name) for name in names.split() if name in folded])
    }


def _place(header: list[str], meaning: str, heading: str) -> int:
    if meaning not in HEADINGS:
        raise Refusal(f"'{meaning}' is not one of {', '.join(HEADINGS)}.")
    if heading.isdecimal() and 1 <= int(heading) <= len(header):
        return int(heading) - 1
    for place, cell in enumerate(header):
        if cell == heading or (fold(heading) and fold(cell) == fold(heading)):
            return place
    raise UnknownColumns(f"No column is headed '{heading}'. There are: {', '.join(header[:30])}.", header, {})
