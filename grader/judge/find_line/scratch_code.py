"""Takes a student's own trial calls out of a file, since every candidate would run them as it loads."""

import ast
import re

from grader.judge.submission.main_guard import is_main_guard

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BINDERS = (*_DEFINITIONS, ast.Import, ast.ImportFrom)
_SETTING = re.compile(r"[\w.]*\b(seed|set\w*|getcontext)\(")
"""Such as `random.seed(0)` or `sys.setrecursionlimit(5000)`."""


def without_scratch_code(tree: ast.Module, tests: str) -> ast.Module:
    """A top-level statement stays if it may set up something that a definition or a test uses."""
    body = [node for node in tree.body if not is_main_guard(node)]
    definitions = {node.name: node for node in body if isinstance(node, _DEFINITIONS)}
    others = [node for node in body if not any(isinstance(inner, _BINDERS) for inner in ast.walk(node))]
    variables = {name for node in others for name in _names(node, ast.Store)}
    reads = {name: _globals_of(node) & variables for name, node in definitions.items()}
    needed = {getattr(node, "attr", None) or getattr(node, "name", "") for node in ast.walk(ast.parse(tests))}
    needed = needed.union(definitions, *map(_globals_of, set(body).difference(others)))

    def is_needed(node: ast.stmt) -> bool:
        changed = _names(node, ast.Store) | _owners(node)
        calls_own = any(map(reads.get, _names(node, ast.Load)))
        return bool(changed & needed or calls_own or _SETTING.match(ast.unparse(node)))

    scratch = set(others)
    while kept := [node for node in scratch if is_needed(node)]:
        scratch.difference_update(kept)
        needed = needed.union(*(_names(node, ast.Load) & variables for node in kept))
    return ast.Module([node for node in body if node not in scratch], [])


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is context}


def _owners(tree: ast.AST) -> set[str]:
    """The names whose attributes or items it uses, and so may change."""
    members = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute | ast.Subscript))
    return {node.value.id for node in members if isinstance(node.value, ast.Name)}


def _globals_of(definition: ast.AST) -> set[str]:
    nodes = list(ast.walk(definition))
    own = _names(definition, ast.Store) | {node.arg for node in nodes if isinstance(node, ast.arg)}
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return _names(definition, ast.Load) - own | declared
