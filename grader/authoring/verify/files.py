"""Checks that every file that is linked to is there, and that every file that is there has a use."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from grader.authoring.mutation.equivalents import FILE_NAME
from grader.authoring.verify.findings import Finding
from grader.authoring.verify.prose import all_prose
from grader.course import Course, Problem
from grader.course.problem import TEST_FILES
from grader.site.markdown import figure_paths
from grader.site.resource import IMAGE_TYPES

PROBLEM_FILES = ("problem.toml", "statement.md", "starter.py", *TEST_FILES, "provided/**/*")
REFERENCE_FILES = ("solution.py", "explanation.md", FILE_NAME, "accepted/*.py", "mistakes/*.py")


def broken_images(problem: Problem) -> Iterator[Finding]:
    for prose in all_prose(problem):
        for token, line in prose.tokens():
            if token.type == "image" and (fault := _image_fault(problem.folder, str(token.attrs["src"]))):
                yield Finding(prose.path, f"the image {unquote(str(token.attrs['src']))} {fault}", line)
            elif token.type == "text" and "<img" in token.content:
                yield Finding(
                    prose.path, "HTML is shown as text; write an image as ![description](file)", line
                )


def _image_fault(folder: Path, source: str) -> str | None:
    address = urlsplit(source)
    if address.scheme == "data":
        return None
    if address.scheme or address.netloc:
        return "is on another site, and the page loads nothing from there; save it beside the statement"
    path = (folder / unquote(address.path)).resolve()
    if not path.is_relative_to(folder.resolve()):
        return "is outside the problem's folder"
    if not path.is_file():
        return "does not exist"
    if path.suffix.lower() not in IMAGE_TYPES:
        return f"is not of a type that the site serves ({', '.join(IMAGE_TYPES)})"
    if path.suffix.lower() == ".svg":
        try:
            if ElementTree.parse(path).getroot().tag != "{http://www.w3.org/2000/svg}svg":
                return 'needs <svg xmlns="http://www.w3.org/2000/svg"> as its root, or browsers show nothing'
        except ElementTree.ParseError as error:
            return f"is not well-formed: {error}"
    return None


def stray_files(problem: Problem) -> Iterator[Finding]:
    figures = {problem.folder / name for prose in all_prose(problem) for name in figure_paths(prose.text)}
    for folder, patterns in ((problem.folder, PROBLEM_FILES), (problem.reference_folder, REFERENCE_FILES)):
        used = figures.union(*(folder.glob(pattern) for pattern in patterns))
        for path in sorted(set(folder.rglob("*")) - used):
            if not path.is_dir() and not _is_clutter(path.relative_to(folder)):
                detail = f"This folder may hold {', '.join(patterns).replace('**/*', '')}"
                detail += ", and the images that the text shows." if folder is problem.folder else "."
                yield Finding(path, "stray file: nothing reads it", detail=detail)


def stray_entries(course: Course) -> Iterator[Finding]:
    """What lies in problems/ and reference/ but belongs to no problem."""
    for folder in ("problems", "reference"):
        for path in sorted(course.root.glob(f"{folder}/[!._]*")):
            if path.name not in (*course.problems, *course.broken, "README.md"):
                yield Finding(
                    path, f"stray {'folder' if path.is_dir() else 'file'}: it belongs to no problem"
                )


def _is_clutter(path: Path) -> bool:
    """What tools leave behind, and version control is told to ignore."""
    return any(part.startswith(".") or part == "__pycache__" for part in path.parts)
