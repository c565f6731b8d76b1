"""The submission's side of a script: the scope that it runs in, and what its writer needs to know.

The scratch pane and the judge's check of a script both start from `console_scope`.
"""

import dis
import inspect
from collections import Counter, deque
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.judge.spec import Rules
from grader.judge.submission.environment import new_module
from grader.judge.submission.loader import Run

_CONTAINERS = (list, dict, set, deque)


class Outline(NamedTuple):
    names: set[str]
    """The module's global names, less `np` if that is NumPy."""
    parameters: dict[str, tuple[str, ...]]
    """The positional parameters of each function, class and `Class.method`."""
    keeps_state: bool
    """Whether the module starts with an empty container, or has a function that assigns to a global."""


def console_scope(run: Run, rules: Rules | None) -> dict[str, Any]:
    """Run the submission in a new module, with the tests' seeds, and give the names that a script sees."""
    module = new_module(rules)
    run(vars(module))
    return script_names(module)


def script_names(module: ModuleType) -> dict[str, Any]:
    """A copy, so that a file which forgot to import NumPy still fails here as it does in the tests."""
    # A notebook's written files supply theirs only on request.
    supplied = getattr(module, "__all__", ()) if "__getattr__" in vars(module) else ()
    return {"np": np, **{name: getattr(module, name) for name in supplied}, **vars(module)}


def own_definitions(module: ModuleType) -> dict[str, Any]:
    """The functions and classes that the module itself defines, less those that have two names."""
    found = {
        name: value
        for name, value in vars(module).items()
        if type(value) in (FunctionType, type) and value.__module__ == module.__name__
    }
    names = Counter(found.values())
    return {name: value for name, value in found.items() if names[value] == 1}


def outline_of(module: ModuleType) -> Outline:
    names = {name: value for name, value in vars(module).items() if not name.startswith("__")}
    functions = list(_own_functions(names, module.__name__))
    return Outline(
        {name for name, value in names.items() if name != "np" or value is not np},
        {name: code.co_varnames[bound : code.co_argcount] for name, code, bound in functions},
        any(isinstance(value, _CONTAINERS) and not value for value in names.values())
        or any(dis.opmap["STORE_GLOBAL"] in code.co_code[::2] for _, code, _ in functions),
    )


def _own_functions(names: dict[str, Any], module: str) -> Iterator[tuple[str, CodeType, bool]]:
    """Each one's name and code, and whether its first parameter is `self`."""
    for name, value in names.items():
        if type(value) is FunctionType and value.__module__ == module:
            yield name, value.__code__, False
        elif inspect.isclass(value) and value.__module__ == module:
            for method, function in vars(value).items():
                if type(function) is FunctionType:
                    yield name if method == "__init__" else f"{name}.{method}", function.__code__, True
