"""The code that a student handed in, ready to be run as a module or as a program."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from grader.judge.spec import Rules
from grader.judge.submission import forbid
from grader.judge.submission.source import Part, Source, tree_of
from grader.judge.submission.top_level import OnSkip, TopLevel
from grader.judge.submission.written_files import WrittenFiles


class StudentCode:
    """Raises SyntaxError, or JudgeError for what the rules forbid. With no `on_skip`, nothing is skipped."""

    def __init__(
        self,
        text: str,
        filename: str,
        rules: Rules,
        on_skip: OnSkip | None,
        left_out: Mapping[int, str] | None = None,
    ) -> None:
        self.source = Source(text, filename)
        self._rules, self._on_skip, self._left_out = rules, on_skip, left_out
        if forbidden := rules.get("forbid"):
            forbid.check(ast.parse(text) if self.source.is_plain else tree_of(self.source.parts), forbidden)

    def run(self, names: dict[str, Any], *, is_program: bool = False) -> None:
        if self._on_skip is None:
            exec(self.source.code, names)
            return
        top_level = TopLevel(self.source, names, self._on_skip, self._left_out, is_program=is_program)
        if not self.source.written:
            top_level.run()
            return
        files = self._written_files(names)
        top_level.run()
        files.supply_missing_names(top_level.lost)

    def run_as_program(self, names: dict[str, Any]) -> None:
        """A notebook that only writes a file, to run it with `!python`, is that file."""
        written = self.source.written
        if written and all(part.does_nothing() for part in self.source.parts):
            self._written_files(names)
            self._run_written([*written.values()][-1], names, is_program=True)
        else:
            self.run(names, is_program=True)

    def steps(self, names: dict[str, Any]) -> Iterator[None]:
        """Runs one more statement each time."""
        assert self._on_skip
        self._written_files(names)
        return TopLevel(self.source, names, self._on_skip, self._left_out).steps(self.source.parts)

    def _written_files(self, names: dict[str, Any]) -> WrittenFiles:
        files = WrittenFiles(self.source, names, self._run_written, self._rules.get("provided_modules", ()))
        files.allow_imports()
        return files

    def _run_written(self, parts: list[Part], names: dict[str, Any], *, is_program: bool = False) -> None:
        assert self._on_skip
        forbid.check(tree_of(parts), self._rules.get("forbid", ()))
        for _ in TopLevel(self.source, names, self._on_skip, is_program=is_program).steps(parts):
            pass
