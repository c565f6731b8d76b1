"""The module in which a submission runs, and the environment that it sees."""

import builtins
import io
import os
import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from grader.judge.submission.explain import Refused
from grader.judge.wire.output import Capture

MODULE_NAME = "solution"

_IMPORTABLE = {*sys.stdlib_module_names, "numpy", MODULE_NAME}
_BUILT_IN = dict(vars(builtins))
_SEEDS = random.Random()
"""Where `default_rng()` gets a seed when a submission gives it none."""
_NUMPY_SEEDING = vars(np.random.bit_generator)


def new_module(*, any_import: bool = False) -> ModuleType:
    """An empty module, after which every source of chance starts from the same state."""
    module = ModuleType(MODULE_NAME)
    own = {"__import__": __import__ if any_import else _import, "exit": sys.exit, "quit": sys.exit}
    vars(module).update(__builtins__={**_BUILT_IN, **own}, __file__=f"{MODULE_NAME}.py")
    sys.modules[MODULE_NAME] = module  # Dataclasses look their module up.
    random.seed(0)
    np.random.seed(0)
    _SEEDS.seed(0)
    return module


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


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    if level or name.partition(".")[0] not in _IMPORTABLE:
        raise ModuleNotFoundError(
            f"`{'.' * level}{name}` is not available. You may import NumPy and the standard library.",
            name=name,
        )
    return __import__(name, globals, locals, fromlist)


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise Refused("There is no input() to read: your function's arguments come from the tests.")

    readline = read


def _no_exit(status: int = 0) -> NoReturn:
    raise Refused("Your code tried to end the program, with os._exit(). Return a value instead.")


class Environment:
    """While entered, prints are captured, there is no input or entropy, and `os._exit` ends only the call."""

    def __init__(self, capture: Capture) -> None:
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
