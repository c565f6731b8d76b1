"""Edits that put one name for another: variables, attributes and functions."""

import ast
import builtins
import math
import sys
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from grader.judge.find_line.edits.place import NUMBER, Function, Place, is_own_attribute, one_of
from grader.judge.find_line.program import Edit
from grader.judge.mutation_operators import CONFUSED_CALLS

_CONFUSED = """
    append extend add, append appendleft, pop popleft, add update, remove discard pop, get setdefault pop,
    keys values items, find rfind index count, strip lstrip rstrip, split rsplit splitlines,
    title capitalize upper lower, isalpha isalnum isdigit, isupper islower, ljust rjust center zfill,
    sorted reversed list, list set tuple, int float str, int round, len sum max, floor ceil round trunc,
    match search fullmatch, ord chr, union intersection difference symmetric_difference, issubset issuperset,
    nlargest nsmallest, permutations combinations, choice choices sample, randint randrange, copy deepcopy,
    mean median sum max, max argmax, min argmin, max maximum, min minimum, sum cumsum prod, abs square sqrt,
    log log2 log10 log1p, dot outer multiply, array asarray, zeros empty, vstack hstack stack concatenate,
    tile repeat, float32 float64, size ndim, range enumerate, sort reverse, zip zip_longest, now today,
    seconds days, weekday isoweekday, __str__ __repr__
"""
_FAMILIES = [*map(str.split, _CONFUSED.split(","))]
_CLASSES = {"str": str, "list": list, "dict": dict, "set": set, "array": np.ndarray}
_MODULES = {"np": np, "numpy": np, "math": math}
_USUAL_EXCEPTIONS = ["ValueError", "IndexError", "KeyError", "TypeError", "Exception"]


def name_edits(place: Place) -> Iterator[Edit]:
    node = place.node
    if isinstance(node, ast.Name | ast.Attribute):
        field = "id" if isinstance(node, ast.Name) else "attr"
        name = getattr(node, field)
        for cost, other in _other_names(place, name):
            if other != name:
                yield place.change(cost, field, other, (name, other))
        if place.key != "func" and (place.text in place.scope.variables or is_own_attribute(node)):
            yield from _other_variables(place)
        if isinstance(node, ast.Name):
            yield from _other_owners(place, name)
    elif isinstance(node, ast.Subscript | ast.Call | ast.BinOp) and place.is_read:
        names = [] if isinstance(place.parent, ast.Expr) else place.scope.of_kind(place.kinds)
        yield from (place.rewrite(4 + one_of(len(names)), name) for name in names)


def expressions_from_elsewhere(place: Place) -> Iterator[Edit]:
    """What is needed here is often computed on another line."""
    node, scope = place.node, place.scope
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp):
        return
    if isinstance(place.parent, ast.Expr) or not place.kinds:
        return
    others = [text for text, kinds in scope.expressions.items() if kinds & place.kinds and text != place.text]
    for text in others:
        yield place.rewrite(4 + one_of(len(others)), text)
        for template in ("max(E, {})", "min(E, {})", "E - {}", "E + {}") if place.kinds & NUMBER else ():
            yield place.rewrite(5.5 + one_of(len(others)), template.format(text))


def _other_names(place: Place, name: str) -> Iterator[tuple[float, str]]:
    node, scope = place.node, place.scope
    if isinstance(node, ast.Name):
        known = [*scope.variables, *scope.locals, *scope.definitions, *scope.module.locals, *dir(builtins)]
        if name.endswith(("Error", "Exception")):
            yield from ((1.5, other) for other in place.clues.exceptions)
            yield from ((3, other) for other in _USUAL_EXCEPTIONS)
        elif place.key == "func" and name in scope.definitions:
            yield from ((2.5 + one_of(len(scope.definitions)), other) for other in scope.definitions)
    elif owners := _library_owners(place, node.value):
        known = [member for owner in owners for member in dir(owner) if not member.startswith("_")]
        if len(known) < 60 and place.key == "func":
            yield from ((6, other) for other in known)
    else:
        known = _own_members(place, methods=place.key == "func")
        if not is_own_attribute(node) or place.key == "func":
            yield from ((2.5 + one_of(len(known)), other) for other in known)
        if not place.is_read:
            yield from ((1, other) for other in get_close_matches(name, place.clues.missing))
    if name not in known:
        yield from ((1, other) for other in get_close_matches(name, known, cutoff=0.5))
    if place.key == "func" or name not in scope.variables:
        for cost, families in ((1.5, CONFUSED_CALLS), (2.5, _FAMILIES)):
            others = (other for family in families if name in family for other in family)
            yield from (
                (cost, other) for other in others if isinstance(node, ast.Attribute) or other in known
            )


def _library_owners(place: Place, value: ast.expr) -> list[object]:
    if module := _MODULES.get(getattr(value, "id", "")):
        return [module]
    return [_CLASSES[kind] for kind in sorted(place.kinds_of(value)) if kind in _CLASSES]


def _own_members(place: Place, *, methods: bool) -> list[str]:
    nodes = place.scope.module.everything
    if methods:
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        names = [one.name for cls in classes for one in cls.body if isinstance(one, Function)]
    else:
        names = [
            node.attr for node in nodes if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store
        ]
    return [name for name in dict.fromkeys(names) if not name.endswith("__")]


def _other_variables(place: Place) -> Iterator[Edit]:
    scope, kinds = place.scope, place.kinds or place.scope.variables.get(place.text, set())
    alike = scope.of_kind(kinds | NUMBER if kinds & NUMBER else kinds)
    base = (2 if place.is_read else 3.5) + one_of(len(alike))
    for name in scope.variables:
        if name != place.text:
            is_twin = name.removeprefix("self.").strip("_") == place.text.removeprefix("self.").strip("_")
            cost = base if name in alike else base + 2
            yield place.rewrite(cost - 1.5 * (scope.is_unused(name) and place.is_read) - is_twin, name)
    if not place.is_read:
        return
    if kinds & NUMBER:
        yield from (place.rewrite(5, number) for number in ("0", "1"))
        yield from (place.rewrite(5, f"len({name})") for name in scope.of_kind({"list", "str", "array"}))
    if "int" in kinds:  # An index for its item.
        yield from (place.rewrite(4.5, f"{name}[E]") for name in scope.of_kind({"list", "str", "array"}))
    if is_own_attribute(place.node):
        others = [name for name in scope.parameters[1:] if scope.variables.get(name) in (set(), {"object"})]
        yield from (place.rewrite(3, f"{name}.{place.node.attr}") for name in others)


def _other_owners(place: Place, name: str) -> Iterator[Edit]:
    """A missing `self.` or import."""
    scope = place.scope
    is_undefined = name not in (*scope.variables, *scope.locals, *scope.definitions, *dir(builtins))
    members = [node.attr for node in scope.module.everything if is_own_attribute(node)]  # type: ignore[attr-defined]
    if scope.owner and (is_undefined or (not place.is_read and name in members + place.clues.missing)):
        yield place.rewrite(1, f"self.{name}")
    if is_undefined and name in ("np", *sys.stdlib_module_names):
        yield place.rewrite(1, f"__import__('{'numpy' if name == 'np' else name}')")
    if name == "self" and place.key == "value":
        yield from (place.rewrite(4, other) for other in scope.parameters[1:2])
        if scope.owner and scope.owner.bases:
            yield place.rewrite(3, "super()")
    elif scope.owner and place.key == "value" and name in (scope.owner.name, *scope.parameters[1:2]):
        yield place.rewrite(3.5, "self")
