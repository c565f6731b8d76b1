"""Code as a stream of tokens that names, comments, layout and the order of definitions do not change."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from grader.judge.submission import notebook

_MAX_REPAIRS = 20
_BUILTINS = frozenset(dir(builtins))
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IGNORED = (ast.Import, ast.ImportFrom, ast.Pass, ast.Global, ast.Nonlocal, ast.expr_context)
_MIRRORED: dict[type, type[ast.cmpop]] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}


class Token(NamedTuple):
    label: str
    line: int
    name: str = ""
    """A name that the author chose. Only where it recurs is compared."""


def text_of(code: str) -> str:
    """A notebook's cells as one text. Line numbers refer to this."""
    try:
        return notebook.as_text(code) if notebook.is_json(code) else code.removeprefix("\ufeff")
    except ValueError:
        return ""


def streams(text: str) -> list[list[Token]]:
    """One for each function and class, and one for the rest. Empty if the text is not Python."""
    try:
        tree = _parse(text)
        return _Reader(tree).streams() if tree else []
    except (RecursionError, MemoryError, ValueError):
        return []


def _parse(text: str) -> ast.Module | None:
    """A line that does not parse, such as a notebook's command, is left out."""
    lines = re.split(r"\r\n?|\n", text)
    for _ in range(_MAX_REPAIRS):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines))
        except SyntaxError as error:
            place = min(error.lineno or 1, len(lines)) - 1
            indent = _indent(lines[place])
            following = next((line for line in lines[place + 1 :] if line.strip()), "")
            stand_in = indent + ("if 1:" if len(_indent(following)) > len(indent) else "pass")
            lines[place] = "" if lines[place] == stand_in else stand_in
    return None


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class _Reader:
    def __init__(self, tree: ast.Module) -> None:
        self._pending: list[list[ast.stmt]] = [tree.body]
        self._imported: dict[str, str] = {}
        self._own: set[str] = set()
        self._own_members: set[str] = set()
        for node in ast.walk(tree):
            self._note_binding(node)

    def streams(self) -> list[list[Token]]:
        found = []
        while self._pending:
            found.append([token for statement in self._pending.pop() for token in self._tokens(statement, 1)])
        return found

    def _note_binding(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                self._imported |= {each.asname or each.name: each.name.rpartition(".")[2] for each in aliases}
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                self._own.add(name)
            case ast.Attribute(attr=name, ctx=ast.Store()):
                self._own_members.add(name)
            case _ if isinstance(node, _DEFINITIONS):
                self._own.add(node.name)
                self._own_members.add(node.name)

    def _tokens(self, node: ast.AST, line: int) -> Iterator[Token]:
        line = getattr(node, "lineno", line)
        match node:
            case _ if isinstance(node, _DEFINITIONS):
                self._pending.append(node.body)
            case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case _ if isinstance(node, _IGNORED):
                pass
            case ast.Name(id=name):
                yield self._name(name, line)
            case ast.arg(arg=name):
                yield Token("name", line, name)
            case ast.Attribute(value=ast.Name(id=module), attr=member) if module in self._imported:
                yield Token(member, line)
            case ast.Attribute(value=owner, attr=member):
                yield Token("member", line, member) if member in self._own_members else Token(member, line)
                if not (isinstance(owner, ast.Name) and member in self._own_members):
                    yield from self._tokens(owner, line)
            case ast.Constant(value=value):
                yield Token("text" if isinstance(value, str | bytes) else repr(value)[:20], line)
            case ast.keyword(arg=name, value=value):
                yield Token("keyword" if name in self._own else f"{name}=", line)
                yield from self._tokens(value, line)
            case _:
                label, parts = _in_one_form(node)
                yield Token(label, line)
                for part in parts:
                    yield from self._tokens(part, line)

    def _name(self, name: str, line: int) -> Token:
        if name not in self._own and (name in self._imported or name in _BUILTINS):
            return Token(self._imported.get(name, name), line)
        return Token("name", line, name)


def _in_one_form(node: ast.AST) -> tuple[str, list[ast.AST]]:
    """A node's label and parts, the same for the usual ways of writing one thing."""
    match node:
        case ast.AugAssign(target=target, op=operator, value=value):
            return "Assign", [target, ast.BinOp(target, operator, value)]
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            return "Assign", [target, value]
        case ast.BinOp(left=left, op=operator, right=right):
            commutes = isinstance(operator, ast.Add | ast.Mult)
            return type(operator).__name__, [*sorted([left, right], key=_kind)] if commutes else [left, right]
        case ast.Compare(left=left, ops=[comparison], comparators=[right]) if type(comparison) in _MIRRORED:
            return _MIRRORED[type(comparison)].__name__, [right, left]
        case ast.Compare(left=left, ops=[comparison], comparators=[right]):
            return type(comparison).__name__, [left, right]
    return type(node).__name__, list(ast.iter_child_nodes(node))


def _kind(node: ast.AST) -> str:
    return type(node).__name__
