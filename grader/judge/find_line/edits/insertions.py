"""Edits that add a missing statement. The line to look at is the one beside the gap."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, permutations

from grader.judge.find_line.edits.place import (
    COLLECTION,
    MUTABLE,
    NUMBER,
    Function,
    Place,
    Scope,
    as_statement,
    fill,
    one_of,
)
from grader.judge.find_line.program import Change, Edit, is_docstring

Costed = Iterator[tuple[float, str]]
"""Statements as source, each with its cost."""

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)
_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_RESULTS = ("0", "None", "False", "True", "[]", "''", "1", "-1")
_MOST_COPIES = 20


def insertions(place: Place) -> Iterator[Edit]:
    node, block, index = place.node, place.container, place.key
    if isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom):
        return
    if isinstance(place.parent, ast.ClassDef):
        return

    def put(
        statements: Costed, container: list[ast.stmt], at: int, line: int, extra: float = 0
    ) -> Iterator[Edit]:
        for cost, text in statements:
            yield place.edit(
                cost + extra, Change(container, slice(at, at), [as_statement(fill(text))]), line=line
            )

    is_first, is_last = all(map(is_docstring, block[:index])), node is block[-1]
    yield from put(_before(place), block, index, place.line)
    if is_first and isinstance(place.parent, Function):
        yield from put(_on_entry(place), block, index, place.line)
    elif is_first and isinstance(place.parent, ast.For):
        yield from put(_skips(place.scope, place.parent), block, index, place.line)
    if isinstance(node, _JUMPS):
        yield from put(_updates(place), block, index, place.line)
        return
    end = node.end_lineno or place.line
    if isinstance(node, _SIMPLE):
        yield from put(_counterparts(place), block, index + 1, end)
    if is_last:
        yield from put(_endings(place), block, index + 1, end)
    if is_last or not isinstance(block[index + 1], _JUMPS):
        yield from put(_updates(place), block, index + 1, end, 0 if is_last else 1)
    if isinstance(node, ast.If) and not node.orelse:
        yield from put(_updates(place), node.orelse, 0, end, 0.5)


def _before(place: Place) -> Costed:
    """What this statement may need to have been done first."""
    scope, node = place.scope, place.node
    parts = [
        part
        for child in ast.iter_child_nodes(node)
        if isinstance(child, ast.expr)
        for part in ast.walk(child)
    ]
    assigned = (part.id for part in parts if isinstance(part, ast.Name) and type(part.ctx) is ast.Store)
    for name in assigned:
        if scope.outer and name in scope.outer.variables:
            yield 1.5, f"{'nonlocal' if scope.outer.outer else 'global'} {name}"
    if place.kinds_of(node) and parts and not any(map(place.kinds_of, parts[:1])):  # It raised.
        for part in parts:
            if isinstance(part, ast.BinOp) and isinstance(part.op, ast.Div | ast.FloorDiv | ast.Mod):
                yield from _guards(place, [f"{ast.unparse(part.right)} == 0"], 3)
            elif isinstance(part, ast.Subscript) and "dict" in place.kinds_of(part.value):
                table, key = ast.unparse(part.value), ast.unparse(part.slice)
                yield from _guards(place, [f"({key}) not in {table}"], 3)
                yield from ((3.5, f"{table}.setdefault({key}, {start})") for start in ("0", "[]"))
    if isinstance(node, ast.Return) and node.value and "float" in place.kinds_of(node.value):
        yield from _guards(place, [f"({ast.unparse(node.value)}) == float('inf')"], 4.5)


def _on_entry(place: Place) -> Costed:
    """A missing special case, or an argument that is used as it comes."""
    scope, tests = place.scope, []
    for name, kinds in scope.variables.items():
        if name in scope.parameters and (not kinds or kinds & NUMBER):
            tests += [f"{name} {test}" for test in ("< 0", "== 0", "<= 0", "<= 1")]
            yield 4.5, f"{name} = abs({name})"
        if name in scope.parameters or (name.startswith("self.") and kinds - NUMBER):
            tests += [f"not {name}"] if not kinds or kinds - NUMBER else []
        if name in scope.parameters and "str" in kinds:
            yield from ((3.5, f"{name} = {name}.{method}()") for method in ("lower", "strip", "upper"))
        if name in scope.parameters and kinds & MUTABLE:
            yield 3.5, f"{name} = sorted({name})"
            yield (
                2.5 if place.clues.changed_argument else 4.5,
                f"{name} = __import__('copy').deepcopy({name})",
            )
    given = [name for name in scope.variables if name in scope.parameters]
    for first, second in combinations([name for name in given if scope.variables[name] & COLLECTION], 2):
        tests.append(f"len({first}) != len({second})")
    numbers = scope.of_kind(NUMBER)
    tests += [f"{first} > {second}" for first, second in permutations(numbers[:4], 2) if first in given]
    yield from _guards(place, tests, 4 + one_of(len(tests)))
    if getattr(scope.node, "name", "") == "__init__":
        for name in place.clues.missing:
            yield from ((3, f"self.{name} = {start}") for start in (*given, *_RESULTS, "{}"))
        yield 3, f"super().__init__({', '.join(given[:1])})"
        yield 3, f"super().__init__({', '.join(given[:2])})"
        yield 3, "super().__init__()"


def _guards(place: Place, tests: list[str], cost: float) -> Costed:
    results = [f"return {value}" for value in (*_RESULTS, *map(repr, place.clues.expected[:2]))]
    results += [f"raise {name}" for name in place.clues.exceptions]
    for test in tests if place.scope.outer else ():
        yield from ((cost, f"if {test}: {result}") for result in dict.fromkeys(results))


def _skips(scope: Scope, loop: ast.For) -> Costed:
    if isinstance(loop.target, ast.Name):
        item = loop.target.id
        tests = [f"not {item}", f"not {item}.isalpha()", f"not {item}.strip()", f"{item} < 0"]
        tests += [f"{item} == {name}" for name in scope.of_kind({"int", "str"}) if name != item]
        tests += [f"{item} in {name}" for name in scope.of_kind({"set", "list", "dict"})]
        yield from ((5, f"if {test}: continue") for test in tests)


def _endings(place: Place) -> Costed:
    scope = place.scope
    if place.is_in_loop and isinstance(place.parent, ast.If):
        yield from ((3, jump) for jump in ("break", "continue"))
    if scope.outer and not isinstance(place.parent, ast.For | ast.While):
        cost = 2 if isinstance(place.parent, Function) else 4
        results = (*scope.variables, *_RESULTS, *scope.parameters[:1])
        yield from ((cost + one_of(len(results)), f"return {result}") for result in results)
        yield from ((cost + 2, f"raise {name}") for name in place.clues.exceptions)


def _updates(place: Place) -> Costed:
    """A counter, a collection or a variable that is not kept up to date."""
    scope = place.scope
    known = {name: kinds for name, kinds in scope.variables.items() if kinds}
    cost = 4 + one_of(len(known))
    statements = [
        node for node in (ast.walk(scope.owner) if scope.owner else scope.nodes) if isinstance(node, _SIMPLE)
    ]
    for statement in [one for one in statements if not is_docstring(one)][:_MOST_COPIES]:
        yield cost - 0.5, ast.unparse(statement)
    for name, kinds in known.items():
        own = cost + (name in scope.parameters) - 2 * (name in scope.never_updated)
        if "int" in kinds:
            yield from ((own - 1, f"{name} {step}= 1") for step in "+-")
        if "bool" in kinds:
            yield from ((own - 0.5, f"{name} = {value}") for value in (True, False))
        if "list" in kinds:
            yield from ((own, f"{name}.{method}()") for method in ("pop", "sort", "reverse"))
        for other in scope.variables:
            if other != name:
                own_use = own + 0.5 - 2 * scope.is_unused(other)
                yield from ((own_use, text) for text in _uses(name, kinds, other, known.get(other)))


def _uses(name: str, kinds: set[str], other: str, other_kinds: set[str] | None) -> Iterator[str]:
    is_alike = not other_kinds or kinds & other_kinds or (kinds & NUMBER and other_kinds & NUMBER)
    if is_alike or "none" in kinds:
        yield f"{name} = {other}"
    if is_alike and kinds & {*NUMBER, "str", "list"}:
        yield f"{name} += {other}"
    if is_alike and kinds & NUMBER:
        yield f"{name} -= {other}"
    if "list" in kinds:
        yield f"{name}.append({other})"
    if "set" in kinds:
        yield from (f"{name}.add({other})", f"{name}.discard({other})")
    if "dict" in kinds:
        yield f"del {name}[{other}]"


def _counterparts(place: Place) -> Costed:
    """The statement with one or two pairs of like variables exchanged: `left` and `right`, `i` and `j`."""
    known, parts = place.scope.variables, re.split(r"((?:self\.)?\w+)", place.text)
    pairs = [(a, b) for a, b in combinations(known, 2) if known[a] == known[b] and {a, b} & {*parts}][:10]
    for chosen in [*combinations(pairs, 1), *combinations(pairs, 2)]:
        swaps = {old: new for pair in chosen for old, new in (pair, pair[::-1])}
        is_mirrored = swaps.keys() <= {*parts}
        yield 3.5 + len(chosen) - is_mirrored, "".join(swaps.get(part, part) for part in parts)
