"""Edits that add what an expression lacks: a `+ 1`, a copy, an `abs`, a conversion or a factor."""

import ast
from collections.abc import Iterator

from grader.judge.find_line.edits.place import (
    COLLECTION,
    MUTABLE,
    NUMBER,
    NUMERIC,
    SEQUENCE,
    Place,
    name_of,
    one_of,
)
from grader.judge.find_line.program import Edit

_COPY = "__import__('copy').deepcopy(E)"
_WRAPPERS: list[tuple[float, set[str], tuple[str, ...]]] = [
    (1.5, {"callable"}, ("E()",)),
    (3, {"str"}, ("E.lower()", "E.strip()", "int(E)")),
    (3.5, NUMERIC, ("abs(E)",)),
    (3.5, {"list", "set", "dict", "iterable"}, ("sorted(E)",)),
    (3.5, {"set", "dict", "iterable", "tuple"}, ("list(E)",)),
    (3.5, {"dict"}, ("E.items()", "E.values()")),
    (3.5, {"bool"}, ("not E",)),
    (4, NUMERIC, ("-E",)),
    (4, {"float"}, ("int(E)", "round(E)", "round(E, 2)")),
    (4, SEQUENCE, ("E[::-1]",)),
    (4, {"str"}, ("float(E)", "E.upper()", "E.split()")),
    (4.5, {*NUMBER, "object"}, ("str(E)",)),
    (4.5, {"list"}, ("set(E)", "tuple(E)", "''.join(E)", "' '.join(E)", "list(dict.fromkeys(E))")),
    (4.5, SEQUENCE, ("E[1:]", "E[:-1]")),
    (4.5, {"array"}, ("E.T", "E[:, None]", "E.astype(float)", "E.ravel()")),
    (4.5, NUMBER, ("max(E, 0)",)),
    (4.5, {"iterable"}, ("list(E)[::-1]",)),
    (5, COLLECTION, ("len(E)",)),
    (5, NUMERIC, ("E ** 2", "E ** 0.5", "1 - E", "1 / E", "E / 2", "E * 2")),
    (5, {"list", "tuple", "array"}, ("E[0]", "E[-1]", "sum(E)")),
    (5, {"str"}, ("E.replace(' ', '')", "E.title()", "E.capitalize()", "E.strip('.,;:!?')", "E[0]")),
    (5, {"str"}, ("''.join(filter(str.isalnum, E))", "''.join(filter(str.isalpha, E))")),
    (5, {"array"}, ("E.mean()", "E.max()", "E.clip(0, None)", "E.astype(int)", "E / E.sum()", "E / E.max()")),
    (5.5, {*NUMBER, "str", "list", "tuple"}, ("[E]",)),
    (5, {"array"}, ("E - E.max()", "E - E.mean()", "E.clip(1, None)", "E.clip(None, 1)")),
    (5.5, NUMBER, ("max(E, 1)", "min(E, 1)", "E * 100", "E / 100")),
    (5.5, {"int"}, ("float(E)", "E // 2")),
    (5.5, {"int", "none", "str", "list"}, ("bool(E)",)),
    (6, {"int"}, tuple(f"E % {modulus}" for modulus in (2, 7, 10, 12, 24, 26, 60, 360))),
]
"""The cost, the kinds of value that it suits, and the templates."""
_WITH_VARIABLE = {
    "E * {}": NUMERIC,
    "E / {}": NUMERIC,
    "E + {}": {*NUMERIC, "str", "list"},
    "E - {}": NUMERIC,
    "E ** {}": {"float", "array"},
    "E % {}": {"int"},
    "min(E, {})": NUMBER,
    "max(E, {})": NUMBER,
    "E.clip(None, {})": {"array"},
    "E.clip({}, None)": {"array"},
}
_NOT_VALUES = (ast.Slice, ast.Starred, ast.FormattedValue, ast.Lambda, ast.Constant)


def wrappers(place: Place) -> Iterator[Edit]:
    node, parent = place.node, place.parent
    yield from _attributes(place)
    if isinstance(node, _NOT_VALUES) or not place.is_read or place.key in ("func", "format_spec"):
        return
    if isinstance(parent, ast.Expr) and "callable" not in place.kinds:
        return
    # An expression that has had no value either raised or was not reached.
    extra = 0 if place.kinds else 1.5
    if place.may_be(NUMERIC):
        cost: float = 2 if _is_bound_or_index(place) else 3 if "int" in place.kinds else 5
        yield from (place.rewrite(cost + extra, template) for template in ("E + 1", "E - 1"))
    is_made_here = isinstance(node, ast.List | ast.Dict | ast.ListComp | ast.BinOp)
    if place.may_be(MUTABLE) and not is_made_here and not isinstance(parent, ast.Subscript | ast.Attribute):
        is_kept = isinstance(parent, ast.Assign | ast.Return | ast.For) or _is_argument_of(place, "append")
        yield place.rewrite((2 if is_kept else 4) + extra, _COPY)
    for cost, kinds, templates in _WRAPPERS:
        if place.may_be(kinds) and (place.kinds or kinds != {"callable"}):
            yield from (place.rewrite(cost + extra, template) for template in templates)
    if place.kinds:
        yield from _with_variables(place)


def _with_variables(place: Place) -> Iterator[Edit]:
    scope = place.scope
    names = scope.of_kind({*NUMERIC, "bool"} if place.kinds & NUMERIC else place.kinds)
    inner = 0 if isinstance(place.parent, ast.stmt) else 1
    for name in names:
        cost = 4.5 + inner + one_of(len(names)) - 2.5 * scope.is_unused(name)
        for template, kinds in _WITH_VARIABLE.items():
            if place.kinds & kinds:
                yield place.rewrite(cost, template.format(name))
        if place.kinds & {"float", "array"}:
            yield place.rewrite(cost + 0.5, f"E * (1 - {name})")
    for name in scope.of_kind({"list", "array", "str"}) if place.kinds & NUMERIC else ():
        yield place.rewrite(5 + inner, f"E % len({name})" if "int" in place.kinds else f"E * len({name})")
        yield place.rewrite(5 + inner, f"E / len({name})")
    for function in scope.module.node.body:  # A helper, or the recursive call, that is left out.
        if isinstance(function, ast.FunctionDef) and len(function.args.args) == 1:
            yield place.rewrite(4 if function is scope.node else 5, f"{function.name}(E)")


def _attributes(place: Place) -> Iterator[Edit]:
    """`node` for `node.next`, read or assigned."""
    if "object" in (place.kinds or place.scope.variables.get(place.text, set())) and place.text != "self":
        nodes = [node for node in place.scope.module.everything if isinstance(node, ast.Attribute)]
        names = list(dict.fromkeys(node.attr for node in nodes if isinstance(node.ctx, ast.Store)))[:12]
        yield from (place.rewrite(2.5 + one_of(len(names)), f"E.{name}") for name in names)


def _is_bound_or_index(place: Place) -> bool:
    if isinstance(place.parent, ast.Slice) or _is_argument_of(place, "range"):
        return place.may_be({"int"})
    is_length = isinstance(place.node, ast.Call) and name_of(place.node.func) == "len"
    return "int" in place.kinds and (place.key == "slice" or is_length)


def _is_argument_of(place: Place, function: str) -> bool:
    return isinstance(place.parent, ast.Call) and name_of(place.parent.func) == function
