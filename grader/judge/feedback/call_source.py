"""Writes a call as a student would: `len(stack)`, and not `stack.__len__()`."""

from collections.abc import Callable

from grader.judge.wire.special_methods import AS_DATA

_FUNCTIONS = "len iter next reversed list hash bool str repr format abs int float complex round divmod dir"
_SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "matmul": "@",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "lshift": "<<",
    "rshift": ">>",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FORMS = {
    ("__getitem__", 1): "{0}[{1}]",
    ("__setitem__", 2): "{0}[{1}] = {2}",
    ("__delitem__", 1): "del {0}[{1}]",
    ("__contains__", 1): "{1} in {0}",
    ("__neg__", 0): "-{0}",
    ("__pos__", 0): "+{0}",
    ("__invert__", 0): "~{0}",
    **{(f"__{name}__", 1): f"{{0}} {symbol} {{1}}" for name, symbol in (_SYMBOLS | _COMPARISONS).items()},
    **{(f"__r{name}__", 1): f"{{1}} {symbol} {{0}}" for name, symbol in _SYMBOLS.items()},
}
STATEMENTS = ("__setitem__", "__delitem__", "__setattr__")
"""The calls that are written as statements, and so have no value."""


def call_source(
    target: str | None,
    name: str,
    arguments: list[str],
    comma: str = ", ",
    builtin: Callable[[str], str] = str,
) -> str:
    """`target` is None for the module. `builtin` gives the name to use for a built-in function."""
    if target is None and not name.startswith("__"):
        return f"{name}({comma.join(arguments)})"
    target = target or "solution"
    if name == AS_DATA:
        return target
    if name == "__setattr__" and len(arguments) == 2:
        return f"{target}.{arguments[0][1:-1]} = {arguments[1]}"
    if form := _FORMS.get((name, len(arguments))):
        is_negative = name == "__rpow__" and arguments[0].startswith("-")
        return form.format(target, *(f"({argument})" if is_negative else argument for argument in arguments))
    if name.strip("_") in _FUNCTIONS.split() and name.startswith("__"):
        return f"{builtin(name.strip('_'))}({comma.join([target, *arguments])})"
    return f"{target}{'' if name == '__call__' else f'.{name}'}({comma.join(arguments)})"
