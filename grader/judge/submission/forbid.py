"""Finds the first use of something that the problem forbids, by reading the syntax tree.

It follows imports and Python's rules of scope, so a student's own `sum` is no breach and `np.sort` is one.
It is for honest use: `getattr` and `eval` get past it.
"""

import ast
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

from grader.judge.submission.main_guard import is_main_guard
from grader.judge.wire.error_info import ErrorInfo, JudgeError, Kind

_STATEMENTS: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.For, ast.AsyncFor, ast.comprehension), "for"),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef), "def"),
    **dict.fromkeys((ast.If, ast.IfExp), "if"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "import"),
    **dict.fromkeys((ast.Try, ast.TryStar), "try"),
    **dict.fromkeys((ast.With, ast.AsyncWith), "with"),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), "yield"),
    **{kind: kind.__name__.lower() for kind in (ast.Assert, ast.Break, ast.Continue, ast.Global, ast.Lambda)},
    **{kind: kind.__name__.lower() for kind in (ast.Match, ast.Nonlocal, ast.Raise, ast.While)},
    ast.ClassDef: "class",
    ast.Delete: "del",
}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ANNOTATIONS = ("annotation", "returns", "type_params")
_OWN = ""
"""What a name stands for if the file gives it a value itself."""
_SCRIPT_VARIABLE = "="
"""The same, for a variable under the main guard. It is not there when the tests call a function."""


class Use(NamedTuple):
    line: int
    column: int
    name: str
    """A statement's keyword, a `.method`, or a full name such as `builtins.sorted` or `numpy.sort`."""
    function: str


@dataclass
class _Scope:
    node: ast.AST
    outer: "_Scope | None"
    bindings: dict[str, list[tuple[tuple[int, int], str]]] = field(default_factory=dict)
    """For each name: where each binding takes effect, and the full name that it imports or `_OWN`."""
    declared: set[str] = field(default_factory=set)
    """With `global` or `nonlocal`."""

    @property
    def function(self) -> str:
        return getattr(self.node, "name", "") or (self.outer.function if self.outer else "<module>")


def check(tree: ast.Module, forbidden: Iterable[str]) -> None:
    """Raises JudgeError at the first breach."""
    entries = list(forbidden)
    for use in sorted(_Reader(tree).uses()) if entries else ():
        for entry in entries:
            if _is_breach(use.name, entry):
                summary = f"This problem does not allow {_describe(entry)}."
                frames = ((use.line, use.function),)
                raise JudgeError(ErrorInfo(Kind.FORBIDDEN, summary, entry, frames, use.column + 1))


def _is_breach(name: str, entry: str) -> bool:
    if any(f"{name}.".startswith(f"{prefix}{entry}.") for prefix in ("", "builtins.")):
        return True
    # A package may offer one function in several of its modules.
    own, banned = name.split("."), entry.split(".")
    if len(banned) < 2 or banned[0] not in sys.modules or (own[0], own[-1]) != (banned[0], banned[-1]):
        return False
    try:
        return pkgutil.resolve_name(name) is pkgutil.resolve_name(entry)
    except (ImportError, AttributeError, ValueError):
        return False


def _is_module(name: str) -> bool:
    """Even one that its package, as NumPy does, imports only on first use."""
    package, _, last = name.rpartition(".")
    if name in sys.modules or not (package and _is_module(package)):
        return name in sys.modules
    try:
        return isinstance(getattr(pkgutil.resolve_name(package), last), ModuleType)
    except (ImportError, AttributeError):
        return False


def _describe(entry: str) -> str:
    if entry == "for":
        return "`for`, in a loop or a comprehension"
    return f"the method `{entry}`" if entry.startswith(".") else f"`{entry}`"


class _Reader:
    def __init__(self, tree: ast.Module) -> None:
        self._module = _Scope(tree, None)
        self._nodes: list[tuple[ast.AST, _Scope]] = []
        self._starred: list[str] = []
        self._methods: set[str] = set()
        self._called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        self._guarded = [(_start(node), _end(node)) for node in tree.body if is_main_guard(node)]
        # Not recursive: a long chain of operators makes a deep tree.
        stack: list[tuple[ast.AST, _Scope, ast.AST]] = [(tree, self._module, tree)]
        while stack:
            node, scope, statement = stack.pop()
            statement = node if isinstance(node, ast.stmt) else statement
            self._nodes.append((node, scope))
            self._note_bindings(node, scope, statement)
            stack += reversed([(child, where, statement) for child, where in _children(node, scope)])

    def uses(self) -> Iterator[Use]:
        for node, scope in self._nodes:
            place = node.target if isinstance(node, ast.comprehension) else node
            for name in self._names_used(node, scope):
                line, column = _start(place)
                if isinstance(node, ast.Attribute):  # A chain of calls may span lines.
                    line, column = _end(node)[0], _end(node)[1] - len(node.attr)
                yield Use(line, column, name, scope.function)

    def _names_used(self, node: ast.AST, scope: _Scope) -> Iterator[str]:
        if keyword := _STATEMENTS.get(type(node)):
            yield keyword
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (_imported(node, alias) for alias in node.names)
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            yield from self._full_names(node, scope)
            if isinstance(node, ast.Attribute) and self._is_foreign_method(node, scope):
                yield f".{node.attr}"

    def _is_foreign_method(self, node: ast.Attribute, scope: _Scope) -> bool:
        """A module's function is no method, and nor is one that a class of the file calls on itself."""
        if (
            isinstance(node.value, ast.Name)
            and node.value.id in ("self", "cls")
            and node.attr in self._methods
        ):
            return False
        owners = self._full_names(node.value, scope)
        return not any(_is_module(owner) or self._is_imported_module(owner) for owner in owners)

    def _is_imported_module(self, name: str) -> bool:
        imports = (node for node, _ in self._nodes if isinstance(node, ast.Import))
        return any(f"{alias.name}.".startswith(f"{name}.") for node in imports for alias in node.names)

    def _full_names(self, node: ast.AST, scope: _Scope) -> list[str]:
        attributes = ""
        while isinstance(node, ast.Attribute):
            attributes, node = f".{node.attr}{attributes}", node.value
        meanings = self._meanings(node, scope) if isinstance(node, ast.Name) else []
        return [meaning + attributes for meaning in meanings if meaning not in (_OWN, _SCRIPT_VARIABLE)]

    def _meanings(self, node: ast.Name, scope: _Scope) -> list[str]:
        current: _Scope | None = scope
        runs_later = False
        while current:
            bindings = current.bindings.get(node.id, [])
            if isinstance(current.node, ast.ClassDef) and current is not scope:
                bindings = []
            elif isinstance(current.node, ast.Module | ast.ClassDef) and not runs_later:
                bindings = [binding for binding in bindings if binding[0] <= _start(node)]
            elif current is self._module and node in self._called:
                bindings = [binding for binding in bindings if binding[1] != _SCRIPT_VARIABLE]
            if bindings:
                return [meaning for _, meaning in bindings]
            runs_later = runs_later or isinstance(current.node, _FUNCTIONS)
            current = current.outer
        if node.id == "__builtins__":
            return ["builtins"]
        known = [name for name in self._starred if node.id in getattr(sys.modules.get(name), "__all__", ())]
        return [f"{name}.{node.id}" for name in known[-1:] or [*self._starred, "builtins"]]

    def _note_bindings(self, node: ast.AST, scope: _Scope, statement: ast.AST) -> None:
        def bind(name: str | None, meaning: str = _OWN) -> None:
            # In `sum = sum(x)`, the new name counts only once the statement has run.
            at = _end(statement) if isinstance(statement, ast.Assign | ast.AnnAssign) else _start(node)
            if name and not (name in scope.declared and scope.outer is not self._module):
                owner = self._module if name in scope.declared else scope
                owner.bindings.setdefault(name, []).append((at, meaning))

        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                scope.declared.update(names)
            case ast.Name(name, ast.Store()) if any(a <= _start(node) <= b for a, b in self._guarded):
                bind(name, _SCRIPT_VARIABLE)
            case ast.Name(name, ast.Store()) | ast.arg(name):
                bind(name)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                bind(node.name)
                if isinstance(scope.node, ast.ClassDef):
                    self._methods.add(node.name)
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                self._methods.add(name)
            case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
                bind(node.name)
            case ast.Import(aliases):
                for alias in aliases:
                    root = alias.name.partition(".")[0]
                    bind(alias.asname or root, alias.name if alias.asname else root)
            case ast.ImportFrom(module, [ast.alias("*")]):
                self._starred.append(module or "")
            case ast.ImportFrom(_, aliases):
                for alias in aliases:
                    bind(alias.asname or alias.name, _imported(node, alias))


def _children(node: ast.AST, scope: _Scope) -> Iterator[tuple[ast.AST, _Scope]]:
    """Each with the scope that it runs in. Annotations are left out: `x: list` uses no list."""
    opens_scope = isinstance(node, (*_FUNCTIONS, *_COMPREHENSIONS, ast.ClassDef))
    inner = _Scope(node, scope) if opens_scope else scope
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.arguments):
                for part in ast.iter_child_nodes(child):
                    yield part, inner if isinstance(part, ast.arg) else scope
            elif isinstance(child, ast.AST) and name not in _ANNOTATIONS:
                yield child, scope if name in ("decorator_list", "bases", "keywords") else inner


def _imported(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    return f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _end(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
