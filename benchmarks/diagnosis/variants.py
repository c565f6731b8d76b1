"""Makes variants of wrong solutions, by merging their changes to the reference."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from grader.authoring.source import Function

_TOKEN = re.compile(r"\n *|[\w.]+|[-+*/<>=!]+|.")
_OTHER_STRICTNESS: dict[type[ast.cmpop], ast.cmpop] = {
    ast.Lt: ast.LtE(),
    ast.LtE: ast.Lt(),
    ast.Gt: ast.GtE(),
    ast.GtE: ast.Gt(),
}

Change = tuple[int, int, tuple[str, ...]]
"""A range of the base's tokens, and what replaces it."""


def merged(base: str, one: str, other: str) -> str | None:
    """The base with the changes of both. None if those touch, or the result does not parse."""
    tokens = _tokens(base)
    first, second = (_changes(tokens, _tokens(source)) for source in (one, other))
    if any(start <= stop and begin <= end for start, end, _ in first for begin, stop, _ in second):
        return None
    for start, end, replacement in sorted(first + second, reverse=True):
        tokens[start:end] = replacement
    try:
        return ast.unparse(ast.parse("".join(tokens)))
    except SyntaxError:
        return None


def with_other_strictness(source: str) -> Iterator[str]:
    """The source with one `<` for a `<=`, or the like, in each place in turn."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and (other := _OTHER_STRICTNESS.get(type(kept := node.ops[0]))):
            node.ops[0] = other
            yield ast.unparse(tree)
            node.ops[0] = kept


def with_other_arithmetic(source: str) -> str:
    """The same formulas, rounded differently."""
    return ast.unparse(_OtherArithmetic().visit(ast.parse(source)))


class _OtherArithmetic(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(left, ast.Div(), right):
                return ast.BinOp(left, ast.Mult(), ast.BinOp(ast.Constant(1), ast.Div(), right))
            case ast.BinOp(ast.BinOp(a, ast.Add() | ast.Mult() as inner, b), outer, c):
                if type(inner) is type(outer):
                    return ast.BinOp(a, inner, ast.BinOp(b, outer, c))
        return node


def _tokens(source: str) -> list[str]:
    """Of the code alone, in a standard layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | Function) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return _TOKEN.findall(ast.unparse(tree))


def _changes(base: list[str], other: list[str]) -> list[Change]:
    steps = SequenceMatcher(None, base, other, autojunk=False).get_opcodes()
    return [(start, end, tuple(other[i:j])) for tag, start, end, i, j in steps if tag != "equal"]
