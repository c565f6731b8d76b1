"""Learns which statements a failing example runs, and what kind of value each expression has there."""

import ast
import copy
import json
from dataclasses import dataclass, field

from grader.judge.find_line.process import HELPER
from grader.judge.find_line.program import children, is_docstring

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@dataclass
class Observation:
    kinds: dict[ast.AST, set[str]] = field(default_factory=dict)
    """Of every node that ran. Empty if the run did not end."""
    lines: set[int] = field(default_factory=set)
    """Of the statements that ran, less definitions and imports."""
    steps: int = 0
    """How many times nodes ran."""

    def ran(self, statement: ast.stmt) -> bool:
        return not self.kinds or statement in self.kinds


class Observer:
    """`source` is the code with each statement and expression reporting to the helper."""

    def __init__(self, tree: ast.Module) -> None:
        self._nodes: list[ast.AST] = []
        self._always: list[ast.AST] = []
        body = self._copy(tree).body
        start = sum(is_docstring(top) or getattr(top, "module", "") == "__future__" for top in body[:2])
        body[start:start] = ast.parse(f"_see = {HELPER}.see").body
        self.source = ast.unparse(ast.Module(body, []))

    def read(self, seen: object) -> Observation:
        """From the helper's `take_seen`."""
        observation = Observation({node: set() for node in self._always})
        try:
            for number, kind, count in json.loads(str(seen)):
                observation.kinds.setdefault(node := self._nodes[number], set()).add(str(kind))
                observation.lines |= {node.lineno} if isinstance(node, ast.stmt) else set()
                observation.steps += int(count)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            return Observation()
        return observation

    def _copy(self, node: ast.AST) -> ast.Module:
        twin = copy.copy(node)
        vars(twin).update({name: value[:] for name, value in vars(node).items() if type(value) is list})
        for child, container, key in reversed(list(children(twin))):
            container[key] = self._copy(child)
            if isinstance(child, _DEFINITIONS) or (
                isinstance(child, ast.stmt) and type(node) is ast.ClassDef
            ):
                self._always.append(child)
            elif isinstance(child, ast.stmt):
                container.insert(key, ast.Expr(self._report(child)))
            elif _has_value(child) and key not in ("func", "format_spec") and type(node) is not ast.JoinedStr:
                container[key] = self._report(child, container[key])
        return twin  # type: ignore[return-value]

    def _report(self, node: ast.AST, *value: ast.expr) -> ast.Call:
        self._nodes.append(node)
        return ast.Call(ast.Name("_see", ast.Load()), [ast.Constant(len(self._nodes) - 1), *value], [])


def _has_value(node: ast.AST) -> bool:
    if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
        return False
    has_slices = isinstance(node, ast.Tuple) and any(isinstance(part, ast.Slice) for part in node.elts)
    return not has_slices and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
