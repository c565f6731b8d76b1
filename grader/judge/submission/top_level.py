"""Runs a file's top level one statement at a time. One that fails is skipped, and its names are removed."""

import ast
import builtins
import dis
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from inspect import CO_COROUTINE
from itertools import islice
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.judge.report import place_of
from grader.judge.submission import explain, syntax_errors
from grader.judge.submission.bindings import ANY_NAME, DEFINITIONS, bindings_of
from grader.judge.submission.event_loop import run_coroutine
from grader.judge.submission.magics import NOTEBOOK_NAMES
from grader.judge.submission.notebook import lines_of
from grader.judge.submission.source import BrokenCell, Part, Source, Statement
from grader.judge.wire.error_info import Kind, error_info_of
from grader.judge.wire.skipped import Skipped

OnSkip = Callable[[Skipped, BaseException | None], None]

_IMPORTS = (ast.Import, ast.ImportFrom)
_ROOM_FOR_TESTS = 64 << 20
_MAX_QUOTED = 60


class TopLevel:
    """One run, in the namespace `names`. A program's errors are its result, so it skips only imports.

    `left_out` says why some statements are not to be tried, by their index.
    """

    def __init__(
        self,
        source: Source,
        names: dict[str, Any],
        on_skip: OnSkip,
        left_out: Mapping[int, str] | None = None,
        *,
        is_program: bool = False,
    ) -> None:
        self.lost: dict[str, int] = {}
        """For each name that a skipped statement would have bound, the line of the first cause."""
        self._source, self._names, self._on_skip = source, names, on_skip
        self._left_out, self._is_program = left_out or {}, is_program
        self._lines: list[str] = []

    def run(self) -> None:
        if not self._source.is_plain:
            for _ in self.steps(self._source.parts):
                pass
            return
        try:
            exec(self._source.code, self._names)
            return
        except BaseException as error:
            if not _is_the_codes_own(error):
                raise
            parts = self._source.parts
            failed = _index_of_failure(parts, error)
            # The statement may have been split, as `import a, b` is, and is safe to repeat.
            if not isinstance(_node_of(parts[failed]), _IMPORTS):
                self._recover(parts[failed], error)
                failed += 1
        for _ in self.steps(parts[failed:]):
            pass

    def steps(self, parts: Iterable[Part]) -> Iterator[None]:
        """Runs one more each time."""
        if self._source.cells:
            self._names.update(NOTEBOOK_NAMES)
        for skipped in self._source.ignored:
            self._on_skip(skipped, None)
        for index, part in enumerate(parts):
            if isinstance(part, BrokenCell):
                self._skip_cell(part)
            elif index in self._left_out:
                self._skip(part, self._left_out[index], None)
            else:
                try:
                    self._execute(self._source.compile(part))
                except BaseException as error:
                    self._recover(part, error)
            yield

    def _execute(self, code: CodeType) -> None:
        if code.co_flags & CO_COROUTINE:
            run_coroutine(eval(code, self._names))
        else:
            exec(code, self._names)

    def _recover(self, statement: Part, error: BaseException) -> None:
        assert isinstance(statement, Statement)
        if not _is_the_codes_own(error):
            raise error
        info = explain.explain(error, self._source.filename)
        line, why = statement.start[0], info.summary
        if isinstance(error, NameError) and self._runs_without_annotations(statement):
            self._on_skip(Skipped(line, f"A type annotation was ignored. {why}"), None)
            return
        if self._is_program and not isinstance(statement.node, _IMPORTS):
            raise error
        if info.kind is Kind.MEMORY:
            traceback.clear_frames(error.__traceback__)
            bytes(_ROOM_FOR_TESTS)  # Raises MemoryError, if the statement has left the memory full.
            why = "It needs too much memory."
        elif isinstance(error, SystemExit):
            why = "It tried to end the program, as sys.exit(), exit(), quit() and unittest.main() do."
        if info.frames and info.frames[-1][0] != line:
            why = f"It failed at {self._place(info.frames[-1][0])}. {why}"
        self._skip(statement, why, error)

    def _runs_without_annotations(self, statement: Statement) -> bool:
        """Python 3.14 leaves them unevaluated, so the browser would accept what an older server did not."""
        if not isinstance(statement.node, (*DEFINITIONS, ast.AnnAssign)):
            return False
        nodes = list(ast.walk(statement.node))
        if any(getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes):
            with suppress(Exception):
                self._execute(self._source.compile(statement, postpone_annotations=True))
                return True
        return False

    def _skip(self, statement: Statement, why: str, error: BaseException | None) -> None:
        line = statement.start[0]
        cause = self.lost.get(error.name or "", 0) if isinstance(error, NameError) else 0
        if cause and isinstance(error, NameError):
            why = f"It needs `{error.name}`, from {self._place(cause)}."
        entries = None if error is None else error.__traceback__
        frames = [(frame.f_code, at) for frame, at in traceback.walk_tb(entries)]
        frames = [(code, at) for code, at in frames if code.co_filename == self._source.filename]
        reached = frames[0][1] if frames else 0
        names = [name for name, node in bindings_of(statement.node) if self._is_lost(name, node, reached)]
        self._remove(names)
        names += [
            name for code, _ in frames[1:] for name in _assigned_globals(code) if name not in self._names
        ]
        self._lines = self._lines or lines_of(self._source.text)
        quoted = " ".join(self._lines[line - 1].split())
        quoted = quoted if len(quoted) <= _MAX_QUOTED else f"{quoted[:_MAX_QUOTED]}…"
        self._report(Skipped(line, f"`{quoted}` was skipped. {why}", tuple(names), cause), error)

    def _skip_cell(self, cell: BrokenCell) -> None:
        self._remove(cell.definitions)
        names = [*cell.definitions, *(name for name in cell.other_names if name not in self._names)]
        why = syntax_errors.describe(cell.error, self._source.text)
        self._report(Skipped(cell.error.lineno or 1, f"This cell was skipped. {why}", tuple(names)), None)

    def _report(self, skipped: Skipped, error: BaseException | None) -> None:
        self.lost |= dict.fromkeys(skipped.names, skipped.cause or skipped.line)
        self._on_skip(skipped, error)

    def _is_lost(self, name: str, node: Any, reached: int) -> bool:
        """Whether the name lacks the value that the statement, which failed at line `reached`, would give."""
        if isinstance(node, ast.Attribute):  # Such as a method that was to be replaced.
            return isinstance(self._names.get(name), type) and node.attr in vars(self._names[name])
        if name not in self._names:
            return True
        if isinstance(node, (*DEFINITIONS, *_IMPORTS)) and (node.end_lineno or 0) < reached:
            return False
        value = self._names[name]
        if isinstance(node, ast.Import) and isinstance(value, ModuleType):
            return not any(
                sys.modules.get(alias.name if alias.asname else name) is value for alias in node.names
            )
        return value is not NOTEBOOK_NAMES.get(name, self)

    def _remove(self, names: list[str]) -> None:
        """An earlier definition, or a built-in one, must not stand in for what the student meant to use."""
        for name in names:
            self._names.pop(name, None)
            if name != ANY_NAME and callable(vars(builtins).get(name)):
                self._names[name] = _undefined(name)

    def _place(self, line: int) -> str:
        return place_of(line, self._source.cells)


def _is_the_codes_own(error: BaseException) -> bool:
    """The judge also raises exceptions through the code, as when its time is up."""
    if info := error_info_of(error):
        return info.kind is not Kind.FORBIDDEN
    return not type(error).__module__.startswith("grader.")


def _node_of(part: Part) -> ast.stmt | None:
    return part.node if isinstance(part, Statement) else None


def _index_of_failure(parts: list[Part], error: BaseException) -> int:
    """The statement at which a run of the whole file stopped, or the first piece of it."""
    entry = error.__traceback__ and error.__traceback__.tb_next
    if entry is None:
        raise error
    _, _, column, _ = next(islice(entry.tb_frame.f_code.co_positions(), entry.tb_lasti // 2, None))
    starts = [part.start for part in parts if isinstance(part, Statement)]
    place = (entry.tb_lineno or 0, column or 0)
    return starts.index(max((start for start in starts if start <= place), default=starts[0]))


def _assigned_globals(code: CodeType) -> list[str]:
    return [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_GLOBAL"]


def _undefined(name: str) -> Callable[..., NoReturn]:
    def refuse(*_args: object, **_kwargs: object) -> NoReturn:
        raise NameError(f"name {name!r} is not defined", name=name)

    return refuse
