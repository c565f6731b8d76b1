"""Checks that the starter and the statement ask for what the reference defines."""

import ast
import contextlib
import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from grader.authoring.source import Definition, Function, definitions, is_public, is_stub, parse
from grader.authoring.verify.findings import Finding
from grader.authoring.verify.prose import statement_of
from grader.course import Problem

Names = dict[str, Definition]


def differing_signatures(problem: Problem) -> Iterator[Finding]:
    """An existing suite may come with a starter that leaves signatures to the student, so there it warns."""
    for finding in _differences(problem):
        yield finding if problem.isolated else replace(finding, severity="warning")


def _differences(problem: Problem) -> Iterator[Finding]:
    assigned = set(_assigned(parse(problem.reference)))

    def asked_for(tree: ast.Module) -> Names:
        """How a program is divided into functions is up to its writer, unless a test calls them."""
        return {
            name: node
            for name, node in _public(tree).items()
            if name not in assigned
            and (not problem.is_program or _is_tested(name.partition(".")[0], problem))
        }

    reference, starter = asked_for(parse(problem.reference)), asked_for(parse(problem.starter))
    path = problem.folder / "starter.py"
    yield from _compare(path, starter, reference)
    for name in reference:
        owner = name.rpartition(".")[0]
        if name not in starter and (not owner or owner in starter) and _is_tested(name, problem):
            yield Finding(path, f"the starter lacks {name}, which the reference defines")

    statement = statement_of(problem)
    for code, line in statement.code_blocks("python", "py", "python3"):
        shown = asked_for(_parse_block(code, line))
        # A statement may show a method without its class.
        methods = {name.rpartition(".")[2]: node for name, node in reference.items()}
        yield from _compare(statement.path, shown, methods | reference)


def _assigned(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[str]:
    """The reference may make a function with `=`, and then has no signature to compare."""
    for node in parent.body:
        if isinstance(node, ast.Assign):
            yield from (prefix + target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ClassDef):
            yield from _assigned(node, f"{prefix}{node.name}.")


def _is_tested(name: str, problem: Problem) -> bool:
    """The reference may have helpers that students need not write."""
    owner, _, own_name = name.rpartition(".")
    if own_name.startswith("__"):
        return own_name in ("__init__", "__len__", "__iter__", "__call__", "__getitem__", "__contains__")
    if not (owner or problem.isolated) and own_name in _imported_names(problem):
        return True
    receiver = r"(?<!np)\." if owner else r"solution\."
    # A name in quotes may be for `getattr`. In a program's tests it is more likely a line of input.
    quoted = "" if problem.is_program or not problem.isolated else f"""|["']{own_name}["']"""
    return re.search(rf"{receiver}{own_name}\b{quoted}", "\n".join(problem.tests.values())) is not None


def _imported_names(problem: Problem) -> set[str]:
    """The names that shared tests take from the submission's module."""
    module = problem.submission.module
    nodes = [node for source in problem.tests.values() for node in ast.walk(parse(source))]
    aliases, names = {module, module.rpartition(".")[2]}, set[str]()
    for node in nodes:
        if isinstance(node, ast.Import):
            aliases.update(alias.asname for alias in node.names if alias.name == module and alias.asname)
        elif isinstance(node, ast.ImportFrom) and node.module == module:
            names.update(alias.name for alias in node.names)
    if "*" in names:
        names.update(node.id for node in nodes if isinstance(node, ast.Name))
    attributes = (node for node in nodes if isinstance(node, ast.Attribute))
    return names.union(node.attr for node in attributes if ast.unparse(node.value) in aliases)


def _public(tree: ast.Module) -> Names:
    return {name: node for name, node in definitions(tree) if is_public(name)}


def _parse_block(code: str, first_line: int) -> ast.Module:
    """Statements often give a signature without a body, or without its colon."""
    with_bodies = re.sub(r"(?m)^(\s*(?:def .*)?\)(?: *->[^:#\n]+)?):? *$", r"\1: ...", code)
    for attempt in (code, with_bodies):
        with contextlib.suppress(SyntaxError):
            return ast.increment_lineno(parse(attempt), first_line - 1)
    return ast.Module([], [])


def _compare(path: Path, shown: Names, reference: Names) -> Iterator[Finding]:
    for name, node in shown.items():
        real = reference.get(name)
        owner = name.rpartition(".")[0]
        if real is None:
            if is_stub(node) and (not owner or owner in reference):
                detail = f"The reference defines {', '.join(reference) or 'nothing'}."
                yield Finding(path, f"{name} is asked for, but the reference lacks it", node.lineno, detail)
        elif isinstance(node, Function) and isinstance(real, Function):
            detail = f"here:      {_header(node)}\nreference: {_header(real)}"
            if _parameters(node) != _parameters(real):
                yield Finding(
                    path, f"the signature of {name} differs from the reference's", node.lineno, detail
                )
            elif any(
                a and b and ast.dump(a) != ast.dump(b)
                for a, b in zip(_types(node), _types(real), strict=True)
            ):
                message = f"the annotations of {name} differ from the reference's"
                yield Finding(path, message, node.lineno, detail, "warning")
        elif type(node) is not type(real):
            yield Finding(path, f"{name} is a class in one file and a function in the other", node.lineno)


def _parameters(function: Function) -> str:
    """Their names, kinds, order and defaults."""
    parameters = copy.deepcopy(function.args)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(parameters)


def _types(function: Function) -> list[ast.expr | None]:
    annotations = [node.annotation for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    return [*annotations, function.returns]


def _header(function: Function) -> str:
    returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    return f"{function.name}({ast.unparse(function.args)}){returns}"
