"""A node of the tree, with all that an edit needs to know of its surroundings."""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from grader.judge.find_line.edits.clues import Clues
from grader.judge.find_line.program import Change, Edit, children

Function = ast.FunctionDef | ast.AsyncFunctionDef
Kinds = dict[ast.AST, set[str]]

NUMBER = {"int", "float"}
NUMERIC = {*NUMBER, "array"}
SEQUENCE = {"list", "tuple", "str", "array"}
COLLECTION = {*SEQUENCE, "set", "dict"}
MUTABLE = {"list", "set", "dict", "array"}
_MOST_VARIABLES = 24


class Scope:
    """The module, or one function."""

    def __init__(
        self, node: ast.Module | Function, outer: "Scope | None", owner: ast.AST, kinds: Kinds
    ) -> None:
        self.node = node
        self.outer = outer
        self.owner = owner if isinstance(owner, ast.ClassDef) else None
        """The class, for a method."""
        self.module: Scope = outer.module if outer else self
        self.nodes = list(_own_nodes(node))
        self.parameters = [] if isinstance(node, ast.Module) else [arg.arg for arg in node.args.args]
        names = [one for one in self.nodes if isinstance(one, ast.Name)]
        self.reads = Counter(name.id for name in names if isinstance(name.ctx, ast.Load))
        arguments = [one.arg for one in self.nodes if isinstance(one, ast.arg)]
        stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        self.locals = list(dict.fromkeys([*arguments, *stored]))
        self._kinds = kinds

    @cached_property
    def variables(self) -> dict[str, set[str]]:
        """The source of each variable that it can use, `self.x` included, and the kinds that it has held."""
        found: dict[str, set[str]] = {name: set() for name in self.locals if name not in ("self", "_")}
        own = [node for node in ast.walk(self.owner) if is_own_attribute(node)] if self.owner else []
        found |= {ast.unparse(node): set() for node in own if isinstance(node.ctx, ast.Store)}  # type: ignore[attr-defined]
        for node in [*self.nodes, *(ast.walk(self.owner) if self.owner else ())]:
            targets, value = (node.targets, node.value) if isinstance(node, ast.Assign) else ([node], node)
            for target in targets:
                is_local = isinstance(target, ast.Name) and target in self._node_set
                if (is_local or is_own_attribute(target)) and (text := ast.unparse(target)) in found:
                    found[text] |= self._kinds.get(value, set())
        for name, kinds in self.outer.variables.items() if self.outer else ():
            found.setdefault(name, kinds)
        return dict(list(found.items())[:_MOST_VARIABLES])

    @cached_property
    def never_updated(self) -> set[str]:
        """The variables that are given a starting value, such as 0 or an empty list, and keep it."""
        started, updates = set(), Counter[str]()
        for node in ast.walk(self.owner or self.node):
            match node:
                case ast.Assign(targets=[target], value=ast.Constant() | ast.List() | ast.Set() | ast.Dict()):
                    started.add(ast.unparse(target))
                case ast.Assign(targets=[target], value=ast.Call(args=[])):
                    started.add(ast.unparse(target))
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(attr="append" | "add" | "pop" | "extend"):
                    updates[ast.unparse(node.value)] += 1
                case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                    updates[ast.unparse(node)] += 1
        return {name for name in started if updates[name] == 1}

    @cached_property
    def _node_set(self) -> set[ast.AST]:
        return set(self.nodes)

    @cached_property
    def definitions(self) -> list[str]:
        """The functions, classes and imports that it can use."""
        own = [node.name for node in self.nodes if isinstance(node, Function | ast.ClassDef)]
        own += [(n.asname or n.name).partition(".")[0] for n in self.nodes if isinstance(n, ast.alias)]
        return own + (self.outer.definitions if self.outer else [])

    @cached_property
    def everything(self) -> list[ast.AST]:
        """Its nodes, with those of the functions inside it."""
        return list(ast.walk(self.node))

    @cached_property
    def expressions(self) -> dict[str, set[str]]:
        """The source of each short expression that it computes, and the kinds that this has had."""
        computed = (node for node in self.nodes if isinstance(node, ast.Subscript | ast.Call | ast.Attribute))
        found = {ast.unparse(node): self._kinds[node] for node in computed if self._kinds.get(node)}
        short = [(text, kinds) for text, kinds in found.items() if len(text) < 40 and kinds != {"none"}]
        return dict([entry for entry in short if entry[0] not in self.variables][:_MOST_VARIABLES])

    def of_kind(self, wanted: set[str]) -> list[str]:
        """The variables that have held one of these kinds, or whose kind is not known."""
        return [name for name, kinds in self.variables.items() if not (kinds and wanted) or kinds & wanted]

    def is_unused(self, name: str) -> bool:
        return name in self.locals and not self.reads[name]


@dataclass(eq=False)
class Place:
    node: Any
    container: Any
    key: Any
    """`container[key]` is the node."""
    above: "Place | None"
    scope: Scope
    all_kinds: Kinds
    clues: Clues

    @property
    def parent(self) -> ast.AST:
        return self.above.node if self.above else self.scope.module.node

    @cached_property
    def statement(self) -> ast.stmt:
        return self.node if isinstance(self.node, ast.stmt) or not self.above else self.above.statement

    @property
    def kinds(self) -> set[str]:
        """Of the values that it has had. Empty if that is not known."""
        return self.kinds_of(self.node)

    @property
    def is_read(self) -> bool:
        return isinstance(getattr(self.node, "ctx", ast.Load()), ast.Load)

    @property
    def is_condition(self) -> bool:
        negated = isinstance(self.parent, ast.UnaryOp) and isinstance(self.parent.op, ast.Not)
        is_filter = isinstance(self.parent, ast.comprehension) and type(self.key) is int
        return self.key == "test" or is_filter or negated or isinstance(self.parent, ast.BoolOp)

    @property
    def is_in_loop(self) -> bool:
        if self.above is None or isinstance(self.parent, Function):
            return False
        return isinstance(self.parent, ast.For | ast.While) or self.above.is_in_loop

    @property
    def line(self) -> int:
        """Before Python 3.12, what is inside an f-string has no line of its own."""
        has_own = hasattr(self.node, "lineno") and self.node.lineno >= self.statement.lineno
        return int(self.node.lineno if has_own or not self.above else self.above.line)

    def kinds_of(self, node: ast.AST) -> set[str]:
        return self.all_kinds.get(node, set())

    def may_be(self, wanted: set[str], node: ast.AST | None = None) -> bool:
        kinds = self.kinds_of(node or self.node)
        return not kinds or bool(kinds & wanted)

    def edit(self, cost: float, *changes: Change, pattern: object = None, line: int = 0) -> Edit:
        return Edit(cost, (line or self.line,), changes, (self.statement,), pattern)

    def replace(self, cost: float, new: ast.AST, pattern: object = None) -> Edit:
        return self.edit(cost, Change(self.container, self.key, new), pattern=pattern)

    def rewrite(self, cost: float, template: str, **parts: ast.AST) -> Edit:
        """Replace it with the template, in which `E` is the node itself."""
        pattern = None if parts else (template, self.text)
        return self.replace(cost, fill(template, E=self.node, **parts), pattern)

    def change(self, cost: float, field: str, value: Any, pattern: object = None) -> Edit:
        return self.edit(cost, Change(vars(self.node), field, value), pattern=pattern)

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.node)


def places_in(tree: ast.Module, kinds: Kinds, clues: Clues) -> Iterator[Place]:
    def below(parent: ast.AST, above: Place | None, scope: Scope) -> Iterator[Place]:
        for node, container, key in children(parent):
            place = Place(node, container, key, above, scope, kinds, clues)
            if isinstance(node, ast.expr | ast.stmt):
                yield place
            if not isinstance(node, Function):
                yield from below(node, place, scope)
            elif not kinds or any(statement in kinds for statement in node.body):
                yield from below(node, place, Scope(node, scope, parent, kinds))

    return below(tree, None, Scope(tree, None, tree, kinds))


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        yield node
        if not isinstance(node, Function | ast.ClassDef):
            yield from _own_nodes(node)


def is_own_attribute(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"


def name_of(function: ast.AST) -> str:
    """`sum`, for `sum`, `np.sum` and `x.sum`."""
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def one_of(count: int) -> float:
    """What it adds to a cost that the edit is one of so many alike."""
    return math.log2(max(1, count)) / 2


def fill(template: str, **parts: ast.AST) -> Any:
    """The template's node, with these in the place of its names. They are shared, and not copied."""
    return _filled(_parsed(template), parts) if parts else _parsed(template)


@cache
def _parsed(template: str) -> ast.AST:
    (statement,) = ast.increment_lineno(ast.parse(template), -1).body  # Line 0 marks a node as new.
    return statement.value if isinstance(statement, ast.Expr) else statement


def _filled(node: Any, parts: dict[str, ast.AST]) -> Any:
    if type(node) is list:
        return [_filled(item, parts) for item in node]
    if type(node) is ast.Name:
        return parts.get(node.id, node)
    if not (isinstance(node, ast.AST) and node._fields):
        return node
    twin = type(node).__new__(type(node))
    vars(twin).update({name: _filled(value, parts) for name, value in vars(node).items()})
    return twin


def as_statement(node: ast.AST) -> ast.stmt:
    return node if isinstance(node, ast.stmt) else ast.Expr(node)  # type: ignore[arg-type]
