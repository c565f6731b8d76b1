"""Adds a problem's packages' own data types to those that cross as copies."""

import importlib
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from grader.judge.wire.data_types import register

_MODULES = {"pandas": "grader.judge.wire.pandas_types", "scipy": "grader.judge.wire.sparse_types"}


def add_package_types(packages: Iterable[str]) -> None:
    """A submission's process must have done this before it is confined, as it cannot read the grader."""
    for package in _MODULES.keys() & packages:
        _add(package)


@cache
def _add(package: str) -> None:
    for kind, data_type in importlib.import_module(_MODULES[package]).TYPES.items():
        register(kind, data_type._replace(join=partial(_checked, data_type.join)))


def _checked(join: Callable[[list[Any]], Any], parts: list[Any]) -> Any:
    """A package may raise anything at parts that make no sense."""
    try:
        return join(parts)
    except Exception as error:
        raise ValueError(type(error).__name__) from None
