"""A script that looks up each entry of `forbid`, and writes down those that name nothing."""

import builtins
import difflib
import importlib
import inspect
import json
import pkgutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grader.runtimes.native.time_limit import time_limit

SECONDS = 20
USUAL_MODULES = ["array", "collections", "csv", "datetime", "decimal", "fractions", "queue", "random"]
USUAL_MODULES += ["statistics", "string", "numpy", "numpy.random"]
"""Their classes' methods are known, besides those of the problem's own modules."""


def lookup(name: str) -> object:
    """None if there is no such thing."""
    for full_name in (f"builtins.{name}", name):
        with suppress(Exception, SystemExit):
            found = pkgutil.resolve_name(full_name)
            return True if found is None else found
    return None


def all_methods(modules: list[str]) -> set[str]:
    for module in [*USUAL_MODULES, *modules]:
        with suppress(Exception, SystemExit):
            importlib.import_module(module)
    classes: list[type] = [object]
    for known in classes:
        children: list[type] = type.__subclasses__(known)
        classes += [child for child in children if child.__base__ is known]
    return {name for known in classes for name in vars(known)}


def suggestion(word: str, choices: Iterable[str], prefix: str = "") -> str:
    close = difflib.get_close_matches(word, sorted(choices), n=1, cutoff=0.7)
    return f"Did you mean `{prefix}{close[0]}`?" if close else ""


def advice_for(entry: str, modules: list[str], methods: set[str], statements: list[str]) -> str | None:
    """None if the entry names something."""
    owner, _, name = entry.rpartition(".")
    if entry.startswith("."):
        return None if name in methods else suggestion(name, methods, ".")
    parent = lookup(owner) if owner else None
    if (found := lookup(entry)) is not None:
        is_method = inspect.isfunction(found) or inspect.ismethoddescriptor(found)
        if inspect.isclass(parent) and is_method and type(vars(parent).get(name)) is not staticmethod:
            return f"Write `.{name}` to forbid the method on any object."
        return None
    if parent is not None:
        return suggestion(name, dir(parent), f"{owner}.")
    if not owner:
        spellings = [f"{module}.{name}" for module in ("math", "numpy", *modules)]
        if meant := [*filter(lookup, spellings), *[f".{name}"] * (name in methods)]:
            return f"Did you mean {' or '.join(f'`{spelling}`' for spelling in meant)}?"
    known = {*dir(builtins), *sys.stdlib_module_names, "numpy", *modules, *statements}
    return suggestion(entry.partition(".")[0], known)


def main(results: Path) -> None:
    request = json.load(sys.stdin)
    sys.path.insert(0, str(Path.cwd()))
    modules, statements = request["modules"], request["statements"]
    methods = all_methods(modules).union(request["methods"])
    advice = {entry: advice_for(entry, modules, methods, statements) for entry in request["entries"]}
    results.write_text(json.dumps({entry: text for entry, text in advice.items() if text is not None}))


if __name__ == "__main__":
    with time_limit(SECONDS):
        main(Path(sys.argv[1]))
