"""The Markdown that students read, parsed as the page parses it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it.token import Token

from grader.course import Problem
from grader.course.files import read_text
from grader.site.markdown import parser


@dataclass(frozen=True)
class Prose:
    path: Path
    text: str
    whole_file: bool = True

    def tokens(self) -> Iterator[tuple[Token, int | None]]:
        """Every block and every part of a paragraph, with its line in the file."""
        line = 1
        for block in parser.parse(self.text):
            line = block.map[0] + 1 if block.map else line
            yield block, line if self.whole_file else None
            for token in block.children or ():
                yield token, line if self.whole_file else None
                line += token.type.endswith("break") + token.content.count("\n")

    def code_blocks(self, *languages: str) -> Iterator[tuple[str, int]]:
        """Each fenced block in one of the languages, with the line on which its code starts."""
        for token, line in self.tokens():
            if token.type == "fence" and token.info.strip().lower() in languages:
                yield token.content, (line or 0) + 1


def statement_of(problem: Problem) -> Prose:
    # Read again with its title, so that line numbers are the file's.
    path = problem.folder / "statement.md"
    return Prose(path, read_text(path))


def all_prose(problem: Problem) -> list[Prose]:
    hints = [Prose(problem.folder / "problem.toml", hint, whole_file=False) for hint in problem.hints]
    explanation = Prose(problem.reference_folder / "explanation.md", problem.explanation)
    return [statement_of(problem), *hints, explanation]
