"""Questions about an author's Python source."""

import ast
import io
import threading
import tokenize
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

_parsing = threading.Lock()


def parse(source: str | bytes) -> ast.Module:
    # Before Python 3.11.8, two threads that parse at once can raise SystemError.
    with _parsing:
        return ast.parse(source)


def without_comments(source: str) -> str:
    """The source with all its code in the same lines and columns."""
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


def definitions(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    """The functions, classes and methods, named `f`, `Class` and `Class.method`."""
    for node in parent.body:
        if isinstance(node, Definition):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from definitions(node, f"{prefix}{node.name}.")


def is_public(name: str) -> bool:
    return all(not part.startswith("_") or part.endswith("__") for part in name.split("."))


def code_of(node: Definition) -> list[ast.stmt]:
    """The body, less its docstring and any `...`."""
    return [statement for statement in node.body if not is_docstring(statement)]


def is_docstring(node: ast.AST) -> bool:
    """Or any other constant that stands alone, such as `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_stub(node: Definition) -> bool:
    """Whether the body is left for the student to write."""
    return all(
        is_stub(statement)
        if isinstance(statement, Definition)
        else isinstance(statement, ast.Pass | ast.Raise)
        for statement in code_of(node)
    )


def squeezed(code: str) -> str:
    """Code in a form that a formatter's spaces and quotes do not change."""
    return "".join(code.split()).replace("'", '"')
