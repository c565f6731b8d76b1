"""Rewrites a solution so that it reads differently and behaves the same."""

import ast
import builtins

from grader.authoring.source import Function, code_of, definitions, parse

# Code that uses these can see its own variables' names.
REFLECTION = {"dir", "eval", "exec", "locals", "vars"}


def rewritten(source: str) -> str:
    """The source with other layout, line numbers, local names and returns, and with no docstrings."""
    tree = parse(source)
    if ast.get_docstring(tree) is not None:
        del tree.body[0]
    suffix = "_renamed"
    while suffix in source:
        suffix += "_again"
    functions = [node for _, node in definitions(tree) if isinstance(node, Function)]
    outer_names = set(dir(builtins)).union(*(_names(node) for node in tree.body if not hasattr(node, "name")))
    for function in functions:
        function.body = code_of(function) or [ast.Pass()]
        _rename_locals(function, suffix, keep=outer_names | _declared(tree))
        _ReturnThroughVariable(suffix + "_result").visit(function)
    return "# Rewritten.\n\n\n" + ast.unparse(ast.fix_missing_locations(tree)) + "\n"


def _names(node: ast.AST) -> set[str]:
    return {child.id for child in ast.walk(node) if isinstance(child, ast.Name)}


def _declared(tree: ast.AST) -> set[str]:
    """The names that something other than an assignment binds, anywhere in the file."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Global | ast.Nonlocal):
            names.update(node.names)
        names.update(getattr(node, field, "") for field in ("arg", "name", "asname", "rest"))
    return names


def _rename_locals(function: Function, suffix: str, keep: set[str]) -> None:
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    if _names(function) & REFLECTION or any(isinstance(node, ast.ClassDef) for node in nodes):
        return
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    assigned = {node.id for node in variables if isinstance(node.ctx, ast.Store)} - keep
    for node in variables:
        if node.id in assigned:
            node.id += suffix


class _ReturnThroughVariable(ast.NodeTransformer):
    def __init__(self, name: str) -> None:
        self.name = name

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        if node.value is None:
            return [node]
        assignment = ast.Assign([ast.Name(self.name, ast.Store())], node.value)
        return [assignment, ast.Return(ast.Name(self.name, ast.Load()))]
