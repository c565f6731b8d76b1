"""Writes each fault into the source, leaving the rest of the file as it is."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from grader.authoring.source import Definition, parse, without_comments
from grader.judge.mutation_operators import PRECAUTIONS, faults
from grader.judge.submission.main_guard import is_main_guard


@dataclass(frozen=True)
class Mutant:
    function: str
    """Where the change is: `f`, `Class.method`, or empty at top level."""
    line: int
    original: str
    """The lines that were changed, joined into one."""
    changed: str
    """What they became."""
    source: str


def mutants_of(source: str, *, is_program: bool = False) -> list[Mutant]:
    """Every distinct mutant, in the order of the source. Only a program runs its `__main__` block."""
    source = without_comments(source)
    tree = parse(source)
    seen = {ast.dump(tree)}
    mutants = []
    for function, node in _places(_as_run(tree) if is_program else tree, ""):
        for fault in faults(node):
            mutant, meaning = _written(source, function, node, fault)
            if meaning is not None and meaning not in seen:
                seen.add(meaning)
                mutants.append(mutant)
    return mutants


def diff(source: str, mutant: Mutant) -> str:
    before, after = without_comments(source).split("\n"), mutant.source.split("\n")
    _old_name, _new_name, *lines = difflib.unified_diff(before, after, n=1, lineterm="")
    return "\n".join(lines)


def _as_run(tree: ast.Module) -> ast.Module:
    """With the body of `if __name__ == "__main__":` in that statement's place."""
    blocks = (node.body if isinstance(node, ast.If) and is_main_guard(node) else [node] for node in tree.body)
    return ast.Module([node for block in blocks for node in block], [])


def _places(parent: ast.AST, function: str) -> Iterator[tuple[str, ast.expr | ast.stmt]]:
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list", "pattern"):
            continue
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or _is_beside_the_point(node):
                continue
            if isinstance(node, ast.expr | ast.stmt):
                yield function, node
            if isinstance(node, Definition):
                yield from _places(node, f"{function}.{node.name}".lstrip("."))
            # Tests should not depend on a message, and before 3.12 an f-string's parts have no position.
            elif not isinstance(node, ast.Raise | ast.JoinedStr):
                yield from _places(node, function)


def _is_beside_the_point(node: ast.AST) -> bool:
    match node:
        case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None) | ast.Assert():
            return True
    return is_main_guard(node) or (isinstance(node, ast.keyword) and node.arg in PRECAUTIONS)


def _written(
    source: str, function: str, node: ast.expr | ast.stmt, fault: ast.AST
) -> tuple[Mutant, str | None]:
    """The mutant, and a dump of its syntax tree if it compiles."""
    lines = source.split("\n")
    first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
    # Columns count bytes.
    before = lines[first].encode()[: node.col_offset].decode()
    after = lines[last].encode()[node.end_col_offset :].decode()
    original = " ".join(line.strip() for line in lines[first : last + 1])

    def with_text(text: str) -> Mutant:
        line = before + text + after
        changed = "\n".join([*lines[:first], line, *lines[last + 1 :]])
        return Mutant(function, node.lineno, original, line.strip(), changed)

    text = ast.unparse(fault)
    bare = with_text(text)
    if isinstance(fault, ast.stmt):
        return bare, _meaning(bare.source)
    bracketed = with_text(f"({text})")
    meaning = _meaning(bracketed.source)
    return bare if _meaning(bare.source) == meaning else bracketed, meaning


def _meaning(source: str) -> str | None:
    try:
        return ast.dump(parse(source))
    except SyntaxError:
        return None
