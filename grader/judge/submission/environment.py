"""The module in which a submission runs, and the environment that it sees."""

import builtins
import io
import os
import random
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from grader.judge.provided import OwnModules
from grader.judge.spec import HIDDEN, SECRET, Rules
from grader.judge.submission.explain import Refused
from grader.judge.wire.output import Capture

MODULE_NAME = "solution"

_IMPORTABLE = {*sys.stdlib_module_names, "numpy", MODULE_NAME}
_BUILT_IN = dict(vars(builtins))
_SEEDS = random.Random()
"""Where `default_rng()` gets a seed when a submission gives it none."""
_NUMPY_SEEDING = vars(np.random.bit_generator)


def new_module(rules: Rules | None) -> ModuleType:
    """An empty module, after which chance starts from the same state. With no rules it imports anything."""
    module = ModuleType(MODULE_NAME)
    vars(module).update(__builtins__=own_builtins(rules), __file__=os.path.abspath(f"{MODULE_NAME}.py"))
    sys.modules[MODULE_NAME] = module  # Dataclasses look their module up.
    reseed()
    return module


def own_builtins(rules: Rules | None) -> dict[str, Any]:
    importer = __import__ if rules is None else partial(_import, rules)
    return {**_BUILT_IN, "__import__": importer, "exit": sys.exit, "quit": sys.exit}


def reseed() -> None:
    random.seed(0)
    np.random.seed(0)
    _SEEDS.seed(0)


@contextmanager
def fixed_entropy() -> Iterator[None]:
    """While entered, an unseeded `default_rng()` gets the seeds that it gets in the tests."""
    outer, _NUMPY_SEEDING["randbits"] = _NUMPY_SEEDING.get("randbits"), _SEEDS.getrandbits
    try:
        yield
    finally:
        _NUMPY_SEEDING["randbits"] = outer


def seeding_warning() -> str | None:
    """`fixed_entropy` replaces a private name of NumPy's. This says so if that has no effect."""
    drawn = set()
    for _ in range(2):
        _SEEDS.seed(0)
        with fixed_entropy():
            drawn.add(np.random.default_rng().random())
    if len(drawn) == 1:
        return None
    return (
        f"NumPy {np.__version__} does not let the grader seed `default_rng()`, so a submission that calls it "
        "with no seed gets different numbers on each run. Install the NumPy version in requirements.lock."
    )


def check_import(name: str, rules: Rules) -> None:
    """Raises ModuleNotFoundError, with what may be imported instead, unless the problem has this module."""
    root, provided = name.partition(".")[0], rules.get("provided_modules", ())
    if not (root in _IMPORTABLE or root in provided or root in rules.get("packages", ())):
        others = [*rules.get("named_packages", ()), *(module for module in provided if "." not in module)]
        listed = ", ".join([*(f"`{other}`" for other in others if other != "conftest"), "NumPy"])
        message = f"`{name}` is not available. You may import {listed} and the standard library."
        raise ModuleNotFoundError(message, name=name)


def _import(
    rules: Rules, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    if level or name not in _IMPORTABLE:
        check_import("." * level + name, rules)
    return __import__(name, globals, locals, fromlist)


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        summary = "There is no input() to read: your function's arguments come from the tests."
        if any(_is_importing_submission(frame) for frame, _ in traceback.walk_stack(sys._getframe())):
            summary += ' Put code that reads input under `if __name__ == "__main__":`.'
        raise Refused(summary)

    readline = read


def _is_importing_submission(frame: FrameType) -> bool:
    is_top_level = frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
    return is_top_level and not frame.f_code.co_filename.endswith((HIDDEN, SECRET))


def _no_exit(status: int = 0) -> NoReturn:
    raise Refused("Your code tried to end the program, with os._exit(). Return a value instead.")


class Environment:
    """While entered, prints are captured, there is no input or entropy, and `os._exit` ends only the call."""

    def __init__(self, capture: Capture, own_modules: Iterable[str] = ()) -> None:
        self._modules = OwnModules(own_modules)
        self._values: list[Any] = [
            _NoInput(),
            capture.stdout,
            capture.stderr,
            _no_exit,
            _SEEDS.getrandbits,
            None,
        ]

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *_error: object) -> None:
        self._swap()

    def _swap(self) -> None:
        """The submission's own changes to these last from one call to the next."""
        modules, seeding = sys.modules, _NUMPY_SEEDING
        now = [
            sys.stdin,
            sys.stdout,
            sys.stderr,
            os._exit,
            seeding.get("randbits"),
            modules.pop(MODULE_NAME, None),
        ]
        sys.stdin, sys.stdout, sys.stderr, os._exit, seeding["randbits"], module = self._values
        self._values = now
        if module is not None:
            modules[MODULE_NAME] = module
        if self._modules.names:
            self._modules.swap()


@contextmanager
def patched(module: ModuleType, patches: Iterable[tuple[str, Any]]) -> Iterator[None]:
    """While entered, the module sees the test's own `stdin` and built-in functions."""
    saved = []
    for name, value in patches:
        places = [vars(sys)] if name == "stdin" else [vars(module)["__builtins__"]]
        # For the library's sake. A test in this interpreter has replaced it there already.
        places += [vars(builtins)] * (name in _BUILT_IN and vars(builtins)[name] is _BUILT_IN[name])
        for names in places:
            saved.append((names, name, names[name]))
            names[name] = value
    try:
        yield
    finally:
        for names, name, value in saved:
            names[name] = value
