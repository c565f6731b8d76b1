"""Edits of a call's arguments, and calls that should not be made."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.judge.find_line.edits.place import Place, fill, name_of, one_of
from grader.judge.find_line.program import Change, Edit
from grader.judge.mutation_operators import SYMMETRIC, changed

_REDUCTIONS = "sum mean max min std var argmax argmin prod any all norm median amax amin average"
_KEYWORDS = {
    f"{_REDUCTIONS} cumsum cumprod sort argsort concatenate stack diff flip roll": "axis=0 axis=1 axis=-1",
    _REDUCTIONS: "keepdims=True",
    "std var": "ddof=1",
    "sorted sort": "reverse=True",
    "sorted sort max min": "key=len key=abs key=str.lower key=int",
    "argsort": "kind='stable'",
    "searchsorted": "side='right'",
    "choice": "replace=False",
    "array asarray zeros_like ones_like empty_like full_like full arange": "dtype=float",
    "zeros ones empty array asarray": "dtype=int dtype=bool",
    "print": "end='' sep='' end='\\x20'",
    "enumerate": "start=1",
    "max min": "default=0 default=None",
    "split": "maxsplit=1",
    "linspace": "endpoint=False",
    "popitem move_to_end": "last=False",
    "sub findall search match fullmatch compile": "flags=2",
}
"""Those that are often forgotten, by the functions that take them."""
_LAST_ARGUMENTS = {
    "get": ("0", "[]", "''"),
    "pop": ("0", "None"),
    "round": ("1", "2"),
    "range": ("-1", "2"),
    "replace": ("1",),
    "split": ("','", "' '", "'\\n'"),
    "int": ("2",),
}
_INSTEAD = {
    "sort": "sorted(A)",
    "reverse": "A[::-1]",
    "copy": "__import__('copy').deepcopy(A)",
    "append": "A.insert(0, B)",
    "insert": "A.append(C)",
    "extend": "A.append(B)",
    "pop": "A[-1]",
    "popleft": "A[0]",
    "get": "A[B]",
    "join": "B.join(A)",
    "remove": "A.pop(B)",
}
"""For a method of `A` whose first argument is `B`, and whose last is `C`."""


def call_edits(place: Place) -> Iterator[Edit]:
    if not isinstance(call := place.node, ast.Call):
        return
    name, args = name_of(call.func), call.args
    yield from _keywords(place, call, name)
    yield from _arguments(place, call, name)
    if isinstance(place.parent, ast.Expr) and name not in _INSTEAD:
        return
    for arg in args[: 2 if name in SYMMETRIC else 1]:
        yield place.replace(3, arg, ("without", name))
    if len(args) == 1 and isinstance(inner := args[0], ast.BinOp):  # A bracket that closes too late.
        yield place.replace(3.5, changed(inner, left=changed(call, args=[inner.left])))
    if len(args) == 1 and isinstance(first := args[0], ast.Call) and len(first.args) == 1:
        yield place.replace(4, changed(first, args=[changed(call, args=first.args)]))
    if isinstance(call.func, ast.Attribute):
        owner = call.func.value
        yield place.replace(3 if getattr(owner, "id", "") != "np" else 9, owner, ("without", name))
        if not args:
            yield place.replace(4, call.func, ("not called", name))
        if name in _INSTEAD:
            first_arg, last_arg = (args[0], args[-1]) if args else (owner, owner)
            instead = fill(_INSTEAD[name], A=owner, B=first_arg, C=last_arg)
            yield place.replace(2.5, changed(instead, keywords=call.keywords) if name == "sort" else instead)
    elif name in ("int", "round", "floor") and len(args) == 1:
        for function in ("ceil", "floor"):
            yield place.rewrite(3, f"__import__('math').{function}(A)", A=args[0])


def _keywords(place: Place, call: ast.Call, name: str) -> Iterator[Edit]:
    given = {keyword.arg: keyword for keyword in call.keywords}
    for key in given:
        others = [keyword for keyword in call.keywords if keyword.arg != key]
        yield place.change(2.5, "keywords", others, ("without", key))
    for functions, texts in _KEYWORDS.items():
        for text in texts.split() if name in functions.split() else ():
            key, _, value = text.partition("=")
            needs_array = key in ("axis", "keepdims", "ddof")
            if key not in given and (isinstance(call.func, ast.Attribute) or not needs_array):
                added = [*call.keywords, ast.keyword(key, fill(value))]
                yield place.change(3.5 if key == "key" else 2.5, "keywords", added, text)
    if name in _REDUCTIONS.split() and not given and isinstance(call.func, ast.Attribute):
        yield place.change(3, "keywords", fill("f(axis=-1, keepdims=True)").keywords, "over rows")
    if name in ("sorted", "sort", "max", "min") and len(call.args) <= 1:
        keys = ["lambda x: x[1]", "lambda x: (-x[1], x[0])", "lambda x: (x[1], x[0])"]
        keys += [f"{table}.get" for table in place.scope.of_kind({"dict"})]
        if old := given.get("key"):
            keys += ["lambda x: (-K(x), x)", "lambda x: (K(x), x)"]
        rest = [keyword for keyword in call.keywords if keyword.arg != "key"]
        for text in keys:
            new = ast.keyword("key", fill(text, K=old.value) if old else fill(text))
            yield from (place.change(3.5, "keywords", [new, *others]) for others in ([], rest))


def _arguments(place: Place, call: ast.Call, name: str) -> Iterator[Edit]:
    args, scope = call.args, place.scope
    if name not in SYMMETRIC:
        for first, second in combinations(range(min(len(args), 6)), 2):
            swap = Change(args, first, args[second]), Change(args, second, args[first])
            yield place.edit(2 + one_of(len(args) - 1), *swap, pattern=("swap", name, first, second))
    for index in range(min(len(args), 6)):
        yield place.change(3, "args", args[:index] + args[index + 1 :], ("without", name, index))
    for text in _LAST_ARGUMENTS.get(name, ()):
        yield place.change(2.5, "args", [*args, fill(text)], (name, text))
    if name == "range" and len(args) == 1:
        for start in ("1", *(f"{n}{plus}" for n in scope.of_kind({"int"}) for plus in ("", " + 1"))):
            yield place.change(2.5 if start == "1" else 4, "args", [fill(start), *args])
        yield place.rewrite(2.5, "range(1, A + 1)", A=args[0])
    elif name == "range" and len(args) > 1:
        for step in ("+", "-"):
            yield place.change(3, "args", [*(fill(f"A {step} 1", A=arg) for arg in args[:2]), *args[2:]])
    elif name != "print":
        is_own = name in scope.definitions or place.text.startswith(("self.", "super()"))
        for variable in scope.variables:
            cost = (3 if is_own else 5) + one_of(len(scope.variables)) - 2 * scope.is_unused(variable)
            yield place.change(cost, "args", [*args, fill(variable)], (name, variable))
