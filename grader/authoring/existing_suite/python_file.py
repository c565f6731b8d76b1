"""What an author's Python file imports and defines. None of it is run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.authoring.scaffold import Refused
from grader.authoring.source import Definition, parse
from grader.course.files import read_text
from grader.course.rules import is_dotted_name
from grader.judge.submission.main_guard import is_main_guard

_IMPORTING = ("import_module", "__import__", "importorskip", "run_module")


@dataclass(frozen=True)
class Import:
    module: str
    names: frozenset[str]
    """Those that the file takes from it. After `import *`, any that it may have taken."""
    level: int = 0
    """How many dots stand before the module's name."""
    is_optional: bool = False
    """Whether it stands in a `try`."""
    is_guess: bool = False
    """In `from a import b`, `a.b` may be a module too."""


@dataclass(frozen=True)
class PythonFile:
    path: Path
    source: str
    tree: ast.Module

    @classmethod
    def read(cls, path: Path) -> "PythonFile":
        """Raises CourseError or Refused."""
        source = read_text(path)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = parse(source)
                compile(tree, path, "exec", dont_inherit=True)
        except SyntaxError as error:
            raise Refused(f"{path}:{error.lineno or 1}: syntax error: {error.msg}") from None
        except ValueError as error:
            raise Refused(f"{path}: this is not Python: {error}") from None
        return cls(path, source, tree)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """All that runs when the file is imported, or its functions are called."""
        return [
            node
            for statement in self.tree.body
            if not is_main_guard(statement)
            for node in ast.walk(statement)
        ]

    @cached_property
    def defined(self) -> set[str]:
        """Its top-level names, less those that it imports."""
        own = (node for node in statements(self.tree) if not isinstance(node, ast.Import | ast.ImportFrom))
        return {name for node in own for name in names_bound(node)}

    @cached_property
    def parameters(self) -> set[str]:
        """A test's parameters name its fixtures."""
        return {node.arg for node in self.nodes if isinstance(node, ast.arg)}

    @cached_property
    def imports(self) -> list[Import]:
        tried = {inner for node in self.nodes if isinstance(node, ast.Try) for inner in ast.walk(node)}
        found = []
        for node in self.nodes:
            level, optional = getattr(node, "level", 0), node in tried
            for module, names, is_guess in self._imported_by(node):
                found.append(Import(module, frozenset(names), level, optional, is_guess))
        return found

    def _imported_by(self, node: ast.AST) -> Iterator[tuple[str, set[str], bool]]:
        match node:
            case ast.Import(aliases):
                for alias in aliases:
                    yield alias.name, self._attributes_of(alias.asname or alias.name), False
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                yield (
                    module,
                    {name.id for name in self.nodes if isinstance(name, ast.Name)} - self.defined,
                    False,
                )
            case ast.ImportFrom(module, aliases):
                if module:
                    yield module, {alias.name for alias in aliases}, False
                for alias in aliases:
                    name = f"{module}.{alias.name}" if module else alias.name
                    yield name, self._attributes_of(alias.asname or alias.name), bool(module)
            case ast.Call(ast.Name(called) | ast.Attribute(_, called), [argument, *_]) if (
                called in _IMPORTING
            ):
                if is_dotted_name(name := self._text_of(argument)):
                    yield name, {read.attr for read in self.nodes if isinstance(read, ast.Attribute)}, False

    def _attributes_of(self, name: str) -> set[str]:
        return self._attributes.get(name, set())

    @cached_property
    def _attributes(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name | ast.Attribute):
                found.setdefault(ast.unparse(node.value), set()).add(node.attr)
        return found

    def _text_of(self, node: ast.expr) -> str:
        """Of a string, or of a top-level name for one."""
        for statement in self.tree.body if isinstance(node, ast.Name) else ():
            if isinstance(statement, ast.Assign) and ast.unparse(node) in names_bound(statement):
                node = statement.value
                break
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def statements(parent: ast.AST) -> Iterator[ast.stmt]:
    """Those of a module or a class, with those inside an `if`, a `try` or a `with` in its place."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.If | ast.Try | ast.ExceptHandler | ast.With):
            yield from () if is_main_guard(node) else statements(node)
        elif isinstance(node, ast.stmt):
            yield node


def names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = (name for target in targets for name in ast.walk(target) if isinstance(name, ast.Name))
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return [ast.unparse(vars(node)["name"])] if type(node).__name__ == "TypeAlias" else []
