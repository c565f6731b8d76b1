"""Makes a new course, or a new problem in one. Nothing that exists is ever written over."""

import json
import secrets
import shutil
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from grader.authoring.template import PYTHON, filled, names_in
from grader.course import Course, Problem
from grader.course.problem import SLUG
from grader.course.provided import FOLDER as PROVIDED

LONGEST_SLUG = 64
CLUTTER = shutil.ignore_patterns(".*", "__pycache__")
WORKFLOW = ".github/workflows/verify.yml"


class Refused(Exception):
    """Nothing was written. The message says why."""


def init_course(root: Path, builtin: Course, problems: list[Problem]) -> None:
    """Start a course at `root`, with copies of these built-in problems, or else an example of each form."""
    source = json.dumps(installed_from()) if installed_from() else "${{ vars.REPLAY_LAB }}"
    title = _toml(title_of(root.resolve().name))
    files = {
        root / "course.toml": filled("course/course.toml", title=title) + track_tables(builtin, problems),
        root / WORKFLOW: filled("course/verify.yml", source=source, python=PYTHON),
        root / "problems/.gitkeep": "",
        root / "reference/.gitkeep": "",
    }
    _refuse_existing([root / "course.toml", root / WORKFLOW, root / "problems", root / "reference"])
    # A repository that was just cloned may have these two already.
    if not (root / "README.md").exists():
        files[root / "README.md"] = filled("course/README.md")
    if not problems:
        files |= {root / name: filled(Path("examples", name), seed=_seed()) for name in names_in("examples")}
    _write(files)
    with (root / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(("\n" if ignored.tell() else "") + filled("course/gitignore"))
    for problem in problems:
        folder = root / "problems" / problem.slug
        shutil.copytree(problem.folder, folder, ignore=CLUTTER)
        # With the built-in course's own, which the new course's other problems should not get.
        for name, content in problem.provided.items():
            (folder / PROVIDED / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / PROVIDED / name).write_bytes(content)
        shutil.copytree(problem.reference_folder, root / "reference" / problem.slug, ignore=CLUTTER)


def new_problem(root: Path, slug: str) -> list[Path]:
    """Add a small problem that verifies, and return its files."""
    check_slug(root, slug)
    values = {"title": title_of(slug), "seed": _seed()}
    files = {
        root / side / slug / name: filled(Path("problem", side, name), **values)
        for side in ("problems", "reference")
        for name in names_in(f"problem/{side}")
    }
    _write(files)
    return list(files)


def check_slug(root: Path, slug: str) -> None:
    """Raises Refused unless a new problem may have this name."""
    if not SLUG.fullmatch(slug) or len(slug) > LONGEST_SLUG:
        raise Refused(
            f"{slug!r} cannot name a problem. Use at most {LONGEST_SLUG} lower-case letters, digits and "
            "hyphens, as in moving-average."
        )
    _refuse_existing([root / "problems" / slug, root / "reference" / slug])


def installed_from() -> str | None:
    """The address that Replay Lab was installed from, if another machine could use it too."""
    origin = json.loads(distribution("replay-lab").read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    if address.scheme != "https" or address.username or address.query:
        return None
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{address.geturl()}@{vcs['commit_id']}"
    return str(address.geturl())


def track_tables(course: Course, problems: list[Problem]) -> str:
    """The part of course.toml that the problems refer to."""
    return "".join(
        "\n[[tracks]]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in track.model_dump().items())
        for track in course.settings.tracks
        if any(problem.track == track.id for problem in problems)
    )


def title_of(name: str) -> str:
    words = "".join(c if c.isprintable() and c not in "-_" else " " for c in name).strip()
    return words[:1].upper() + words[1:]


def _seed() -> str:
    """The templates are public, so a seed written in one would give a secret test's inputs away."""
    return str(secrets.randbits(64))


def _toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _refuse_existing(paths: list[Path]) -> None:
    for path in paths:
        if path.exists():
            raise Refused(f"{path} exists already, so nothing was written.")


def _write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
