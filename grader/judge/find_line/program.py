"""A submission's syntax tree, and its source with an edit made."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from grader.judge.find_line.scratch_code import without_scratch_code
from grader.judge.spec import HIDDEN, REFERENCE, Spec
from grader.judge.submission.main_guard import is_main_guard
from grader.judge.submission.source import Source, tree_of

_NOT_CODE = ("annotation", "returns", "pattern", "type_params", "ctx")
_LOOP = re.compile(r"^( *)(while|for) .*:$", re.MULTILINE)
_FOR_ROUNDS = 100_000
"""A `for` loop is endless only if it adds to its own list, so its limit is generous."""


class Change(NamedTuple):
    """`container[key] = value`, where the container is a list in the tree, or the `vars` of a node."""

    container: Any
    key: str | int | slice
    value: Any


class Edit(NamedTuple):
    cost: float
    """How unlikely it is to be the repair. Each unit is about a halving."""
    lines: tuple[int, ...]
    changes: tuple[Change, ...]
    statements: tuple[ast.stmt, ...]
    """It can change a result only if one of these runs."""
    pattern: object = None
    """Hashable. Edits that share one are the same edit at different places."""
    is_pair: bool = False
    """Whether it is two unrelated edits."""


class Program:
    """Raises SyntaxError. Nodes keep the student's own line numbers, whatever edits are made."""

    def __init__(self, code: str, spec: Spec) -> None:
        self.tree, rules = tree_of(Source(code, REFERENCE).parts), spec.get("rules", {})
        if not (rules.get("is_program") or rules.get("is_script")):
            self.tree = without_scratch_code(self.tree, spec["files"][HIDDEN])
        self._index()

    def source(self, edit: Edit | None = None) -> str:
        """Only the top-level statements that the edit touches are written out again."""
        touched = {self._top.get(statement) for statement in edit.statements} if edit else set()
        with _made(edit.changes if edit else ()):
            return "\n".join(
                self._texts[top] if top in self._texts and top not in touched else ast.unparse(top)
                for top in self.tree.body
            )

    def keep(self, edit: Edit) -> None:
        for container, key, value in edit.changes:
            container[key] = value
        self.tree = _unshared(self.tree, edit.lines[0])
        self._index()

    def _index(self) -> None:
        self._texts = {top: ast.unparse(top) for top in self.tree.body}
        self._top = {
            node: top for top in self.tree.body for node in ast.walk(top) if isinstance(node, ast.stmt)
        }


def _unshared(node: Any, line: int) -> Any:
    """A copy in which no node stands twice, and those that an edit has added are on its line."""
    if type(node) is list:
        return [_unshared(item, line) for item in node]
    if not isinstance(node, ast.AST):
        return node
    twin = type(node).__new__(type(node))
    vars(twin).update({name: _unshared(value, line) for name, value in vars(node).items()})
    if isinstance(node, ast.stmt | ast.expr) and not getattr(node, "lineno", 0):
        twin.lineno = twin.end_lineno = line  # type: ignore[attr-defined]
    return twin


@contextmanager
def _made(changes: tuple[Change, ...]) -> Iterator[None]:
    before = [(change.container, change.container.copy()) for change in changes]
    try:
        for container, key, value in changes:
            container[key] = value
        yield
    finally:
        for container, content in before:
            container.clear()
            container.extend(content) if type(container) is list else container.update(content)


def with_loop_limits(source: str, rounds: int) -> str:
    """Makes a `while` loop exit after so many rounds, which is far cheaper than running out of time.

    `source` is from `ast.unparse`. What is added uses no statement that a problem can forbid.
    """

    def limited(loop: re.Match[str]) -> str:
        indent, limit = loop[1], rounds if loop[2] == "while" else max(rounds, _FOR_ROUNDS)
        count = f"_rounds_{len(indent)}"
        return f"{indent}{count} = 0\n{loop[0]}\n{indent}    {count} += 1; {count} < {limit} or exit(1)"

    return _LOOP.sub(lambda loop: loop[0] if " in range(" in loop[0] else limited(loop), source)


def children(parent: ast.AST) -> Iterator[tuple[ast.AST, Any, str | int]]:
    """Each child that is worth editing, with the container and the key that hold it."""
    for field, value in ast.iter_fields(parent):
        if field in _NOT_CODE or (field == "test" and is_main_guard(parent)):
            continue
        if isinstance(value, ast.AST):
            yield value, vars(parent), field
        elif isinstance(value, list):
            for index, node in enumerate(value):
                if isinstance(node, ast.AST) and not is_docstring(node):
                    yield node, value, index


def is_docstring(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant(value=str())):
            return True
    return False
