"""Imports a problem's packages ahead of time, so that no submission waits for them."""

import importlib
import importlib.util
import warnings
from collections.abc import Iterable
from contextlib import suppress

_USUAL_SUBMODULES = {
    "matplotlib": ("pyplot", "backends.backend_agg"),
    "PIL": ("Image",),
    "statsmodels": ("api", "formula.api"),
}
"""Those that a package does not list in `__all__`."""


def preload(modules: Iterable[str]) -> None:
    """With the submodules that each lists as public. What fails here fails again where it is used."""
    with warnings.catch_warnings(action="ignore"):
        for name in modules:
            with suppress(Exception):
                module = importlib.import_module(name)
                for member in [*getattr(module, "__all__", ()), *_USUAL_SUBMODULES.get(name, ())]:
                    with suppress(Exception):
                        if member not in vars(module) and importlib.util.find_spec(f"{name}.{member}"):
                            importlib.import_module(f"{name}.{member}")
