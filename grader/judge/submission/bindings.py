"""Finds the names that a top-level statement binds, even in a cell that does not parse."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

ANY_NAME = "*"
"""What `from module import *` binds."""
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINED = re.compile(r"(?:async +)?(?:def|class) +(\w+)")
_ASSIGNED = re.compile(r"(\w+) *(?::[^=]+)?=(?!=)")


def bindings_of(statement: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each name, with the node that binds it. For `Name.attribute = value`, the name and that target."""
    stack = [statement]
    while stack:
        match node := stack.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name, node
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                yield from ((alias.asname or alias.name.partition(".")[0], node) for alias in aliases)
            case ast.Name(name, ast.Store()) | ast.Attribute(ast.Name(name), _, ast.Store()):
                yield name, node
            case _ if not isinstance(node, _OWN_SCOPE):
                stack += ast.iter_child_nodes(node)


def guess_bindings(lines: list[str]) -> tuple[list[str], list[str]]:
    """For code that does not parse: its functions and classes, and the other names that it seems to bind."""
    others = [assigned[1] for line in lines if (assigned := _ASSIGNED.match(line))]
    for line in lines:
        if line.startswith(("import ", "from ")):
            with suppress(SyntaxError, ValueError):
                others += [name for name, _ in bindings_of(ast.parse(line))]
    return [defined[1] for line in lines if (defined := _DEFINED.match(line))], others
