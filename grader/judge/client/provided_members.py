"""The private attributes that provided code uses on other objects than `self`, as `other._balance`.

That code also runs in the submission's process, where the other object may be a test's. It has no need to
use a test's object as `self`, so what it reads only there stays private.
"""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path


@cache
def shared_private_members(folder: str) -> frozenset[tuple[str, bool]]:
    """Each name, with whether it is written rather than read."""
    found: set[tuple[str, bool]] = set()
    for path in Path(folder).rglob("*.py"):
        try:
            found.update(_uses(ast.parse(path.read_bytes()), ""))
        except (SyntaxError, ValueError, RecursionError):
            continue  # A provided file may be data, and is then never imported.
    return frozenset(found)


def _uses(node: ast.AST, owner: str) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.ClassDef():
            owner = node.name.lstrip("_")
        case ast.Attribute(ast.Name("self" | "cls")):
            return
        case ast.Attribute(attr=name) if name.startswith("_") and not name.endswith("__"):
            name = f"_{owner}{name}" if name.startswith("__") else name
            yield name, False
            yield name, not isinstance(node.ctx, ast.Load)
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, owner)
