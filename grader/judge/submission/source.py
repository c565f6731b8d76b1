"""A student's file or notebook, as top-level statements that can be run one at a time."""

import __future__

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from inspect import CO_COROUTINE
from itertools import pairwise
from pathlib import PurePosixPath
from types import CodeType

from grader.judge.submission import magics, markup
from grader.judge.submission.bindings import bindings_of, guess_bindings
from grader.judge.submission.main_guard import is_main_guard
from grader.judge.submission.notebook import as_text, cells_of, is_json, lines_of
from grader.judge.wire.skipped import Skipped

_FUTURE_FLAGS = __future__.annotations.compiler_flag


@dataclass
class Statement:
    node: ast.stmt
    flags: int = 0
    """For `compile`."""

    @property
    def start(self) -> tuple[int, int]:
        decorators = getattr(self.node, "decorator_list", None)
        return (decorators[0].lineno, 0) if decorators else (self.node.lineno, self.node.col_offset)

    def bound_names(self) -> list[str]:
        return [name for name, _ in bindings_of(self.node)]

    def does_nothing(self) -> bool:
        return isinstance(self.node, ast.Pass)


@dataclass
class BrokenCell:
    error: SyntaxError
    definitions: list[str]
    other_names: list[str]

    def bound_names(self) -> list[str]:
        return [*self.definitions, *self.other_names]

    def does_nothing(self) -> bool:
        return True


Part = Statement | BrokenCell


class Source:
    """Raises SyntaxError, unless it is a notebook's text."""

    def __init__(self, text: str, filename: str) -> None:
        self.text, self.filename = text, filename
        self.cells = cells_of(text)
        self.ignored: list[Skipped] = []
        """Markup and commands."""
        self.written: dict[str, list[Part]] = {}
        """The modules that a notebook saves with `%%writefile`, by name, the latest last."""
        self.is_plain = False
        """Whether `code` is all that `parts` is, so that nothing need be parsed unless a statement fails."""
        if self.cells:
            self.parts = self._notebook_parts()
        elif not magics.may_be_exported(text):
            with suppress(SyntaxError, ValueError):
                self.code, self.is_plain = compile(text, filename, "exec", dont_inherit=True), True
        if not (self.cells or self.is_plain):
            self.code = self._compile_whole()

    @cached_property
    def parts(self) -> list[Part]:
        return self._file_parts()

    @cached_property
    def code(self) -> CodeType:
        """The whole, less any top-level `await`. Tests that use `runpy` run this."""
        return self._compile_whole()

    def _compile_whole(self) -> CodeType:
        statements = [part for part in self.parts if isinstance(part, Statement)]
        if self.cells:
            statements = [one for one in statements if not self.compile(one).co_flags & CO_COROUTINE]
        return self._compile([one.node for one in statements], statements[-1].flags if statements else 0)

    def compile(self, statement: Statement, *, postpone_annotations: bool = False) -> CodeType:
        # A string that came first would be taken for the module's docstring.
        before = (
            []
            if self.parts and statement is self.parts[0]
            else [ast.copy_location(ast.Pass(), statement.node)]
        )
        return self._compile(
            [*before, statement.node], statement.flags | _FUTURE_FLAGS * postpone_annotations
        )

    def _compile(self, body: list[ast.stmt], flags: int) -> CodeType:
        body = [node for node in body if not _is_future_import(node)]
        with warnings.catch_warnings(action="ignore"):
            code: CodeType = compile(ast.Module(body, []), self.filename, "exec", flags, dont_inherit=True)
        return code

    def _file_parts(self) -> list[Part]:
        lines = lines_of(self.text)
        for start, cell in magics.commented_out_by_colab(lines):
            with suppress(SyntaxError):  # It stays a comment.
                markup.parse(cell, self.filename, in_notebook=True)
                lines[start : start + len(cell)] = cell
        tree, changes = markup.parse(lines, self.filename, in_notebook=False)
        first_lines = {message: line for line, message in reversed(changes)}
        self.ignored += [Skipped(line, message) for message, line in first_lines.items()]
        flags = _future_flags(tree)
        return [Statement(node, flags) for whole in tree.body for node in self._file_statements(whole)]

    def _file_statements(self, statement: ast.stmt) -> Iterator[ast.stmt]:
        """An exported command stands for the code that it runs, all of which is then on its line."""
        if (code := magics.exported_code(statement)) is None:
            yield from _split_imports(statement)
            return
        try:
            body = markup.parse(lines_of(code), self.filename, in_notebook=False)[0].body
        except SyntaxError as error:
            raise SyntaxError(error.msg, (self.filename, statement.lineno, 1, "")) from None
        for node in body:
            for inner in ast.walk(node):
                ast.copy_location(inner, statement)
            yield from self._file_statements(node)

    def _notebook_parts(self) -> list[Part]:
        lines, parts = lines_of(self.text), list[Part]()
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for first, following in pairwise([1, *(cell.line for cell in self.cells), len(lines) + 2]):
            cell = lines[first - 1 : following - 2]
            magic = magics.take_cell_magic(cell)
            if magic is None:
                found = self._cell_parts(cell, first, flags)
                flags = found[-1].flags if found and isinstance(found[-1], Statement) else flags
                parts += [inner for part in found for inner in _as_main(part)]
            elif magic.name in ("writefile", "file") and magic.arguments:
                self._write_file(magic.arguments, cell, first)
            elif definitions := guess_bindings(cell)[0]:
                message = f"This cell was not run, as a `%%{magic.name}` cell defines nothing in a notebook."
                self.ignored.append(Skipped(first + magic.offset, message, tuple(definitions)))
        return parts

    def _write_file(self, arguments: list[str], cell: list[str], first: int) -> None:
        path = PurePosixPath(arguments[-1].strip("'\""))
        if path.suffix == ".py":
            earlier = self.written.pop(path.stem, [])
            kept = earlier if {"-a", "--append"} & set(arguments) else []
            self.written[path.stem] = [*kept, *self._cell_parts(cell, first, 0)]

    def _cell_parts(self, cell: list[str], first: int, flags: int) -> list[Part]:
        offset = first - 1
        try:
            tree, _ = markup.parse(cell, self.filename, in_notebook=True)
            ast.increment_lineno(tree, offset)
            flags, offset = flags | _future_flags(tree), 0
            self._compile(tree.body, flags)  # This finds a `return` outside a function.
        except SyntaxError as error:
            error.filename, error.lineno = self.filename, (error.lineno or 1) + offset
            return [BrokenCell(error, *guess_bindings(cell))]
        return [Statement(node, flags) for whole in tree.body for node in _split_imports(whole)]


def syntax_tree(text: str) -> ast.Module:
    """What the judge runs of a file or a notebook, on the lines that Reports give. Raises SyntaxError."""
    return tree_of(Source(as_text(text) if is_json(text) else text, "solution.py").parts)


def tree_of(parts: list[Part]) -> ast.Module:
    return ast.Module([part.node for part in parts if isinstance(part, Statement)], [])


def _as_main(part: Part) -> Iterator[Part]:
    """In a notebook, `__name__` is "__main__". Each statement under the guard may fail by itself."""
    if isinstance(part, BrokenCell) or not is_main_guard(part.node):
        yield part
        return
    assert isinstance(part.node, ast.If)
    yield from (Statement(node, part.flags) for whole in part.node.body for node in _split_imports(whole))


def _split_imports(statement: ast.stmt) -> list[ast.stmt]:
    """In `import torch, math`, the second must not be lost with the first."""
    match statement:
        case ast.Import(aliases):
            return [ast.copy_location(ast.Import([alias]), statement) for alias in aliases]
        case ast.ImportFrom(module, aliases, level):
            return [ast.copy_location(ast.ImportFrom(module, [alias], level), statement) for alias in aliases]
    return [statement]


def _is_future_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _future_flags(tree: ast.Module) -> int:
    """Only `annotations` still changes anything."""
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and _is_future_import(node)]
    return _FUTURE_FLAGS * any(alias.name == "annotations" for node in imports for alias in node.names)
