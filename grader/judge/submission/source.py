"""A student's file or notebook, as top-level statements that can be run one at a time."""

import __future__

import ast
import warnings
from collections.abc import Callable, Iterator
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
        for start, cell in magics.cells_commented_by_colab(lines):
            if any(isinstance(part, Statement) for part in self._cell_parts(cell, start + 1, 0)):
                lines[start : start + len(cell)] = cell
        try:
            tree, changes = markup.parse(lines, self.filename, in_notebook=False)
        except SyntaxError:
            if not magics.uncomment_colabs_lines(lines):
                raise
            tree, changes = markup.parse(lines, self.filename, in_notebook=False)
        first_lines = {message: line for line, message in reversed(changes)}
        self.ignored += [Skipped(line, message) for message, line in first_lines.items()]
        parts, flags = list[Part](), _future_flags(tree)
        for statement in tree.body:
            if (exported := magics.exported_cell(statement)) is None:
                parts += [Statement(node, flags) for node in _split_imports(statement)]
            else:
                parts += self._cell_parts(exported, statement.lineno, flags, on_one_line=True)
        return parts

    def _notebook_parts(self) -> list[Part]:
        lines, parts = lines_of(self.text), list[Part]()
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for first, following in pairwise([1, *(cell.line for cell in self.cells), len(lines) + 2]):
            found = self._cell_parts(lines[first - 1 : following - 2], first, flags)
            flags = found[-1].flags if found and isinstance(found[-1], Statement) else flags
            parts += [inner for part in found for inner in _as_main(part)]
        return parts

    def _cell_parts(
        self, cell: list[str], first: int, flags: int, *, on_one_line: bool = False
    ) -> list[Part]:
        """What the cell runs in the notebook's own namespace. `cell` is changed into Python."""

        def line_of(number: int) -> int:
            return first if on_one_line else first + number - 1

        if (magic := magics.take_cell_magic(cell)) is None:
            return self._parse_cell(cell, line_of, flags)
        path = PurePosixPath("".join(magic.arguments[-1:]).strip("'\""))
        if magic.name in ("writefile", "file") and path.suffix == ".py":
            earlier = self.written.pop(path.stem, [])
            kept = earlier if {"-a", "--append"} & set(magic.arguments) else []
            self.written[path.stem] = [*kept, *self._parse_cell(cell, line_of, 0)]
        elif definitions := guess_bindings(cell)[0]:
            message = f"This cell was not run, as a `%%{magic.name}` cell defines nothing in a notebook."
            self.ignored.append(Skipped(line_of(magic.offset + 1), message, tuple(definitions)))
        return []

    def _parse_cell(self, cell: list[str], line_of: Callable[[int], int], flags: int) -> list[Part]:
        try:
            tree, _ = markup.parse(cell, self.filename, in_notebook=True)
            flags |= _future_flags(tree)
            self._compile(tree.body, flags)  # This finds a `return` outside a function.
        except SyntaxError as error:
            error.lineno = line_of(error.lineno or 1)
            return [BrokenCell(error, *guess_bindings(cell))]
        for place in (vars(node) for node in ast.walk(tree) if hasattr(node, "lineno")):
            place.update(lineno=line_of(place["lineno"]), end_lineno=line_of(place["end_lineno"]))
            if place["lineno"] == place["end_lineno"]:  # Its lines may have become one.
                place["end_col_offset"] = max(place["col_offset"], place["end_col_offset"])
        return [Statement(node, flags) for whole in tree.body for node in _split_imports(whole)]


def syntax_tree(text: str) -> ast.Module:
    """What the judge runs of a file or a notebook, on the lines that Reports give. Raises SyntaxError."""
    return tree_of(Source(as_text(text) if is_json(text) else text, "solution.py").parts)


def tree_of(parts: list[Part]) -> ast.Module:
    return ast.Module([part.node for part in parts if isinstance(part, Statement)], [])


def _as_main(part: Part) -> Iterator[Part]:
    """In a notebook, `__name__` is "__main__". Each statement under the guard may fail by itself."""
    if isinstance(part, BrokenCell) or not isinstance(part.node, ast.If):
        yield part
    elif is_main_guard(part.node):
        yield from (Statement(node, part.flags) for whole in part.node.body for node in _split_imports(whole))
    else:
        part.node.test = _NameIsMain().visit(part.node.test)
        yield part


class _NameIsMain(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_name = node.id == "__name__" and isinstance(node.ctx, ast.Load)
        return ast.copy_location(ast.Constant("__main__"), node) if is_name else node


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
