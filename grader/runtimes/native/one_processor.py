"""Keeps packages from starting threads and processes, and from reading /proc, which the sandbox refuses."""

import importlib
import os
from collections.abc import Collection
from typing import Any


def use_one_processor(modules: Collection[str]) -> None:
    """Call it before these top-level modules are imported. Code with `n_jobs=-1` then runs in sequence."""
    os.cpu_count = lambda: 1
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
    if "threadpoolctl" in modules:
        importlib.import_module("threadpoolctl").ThreadpoolController.__init__ = _control_no_pools


def _control_no_pools(controller: Any) -> None:
    controller.lib_controllers = []
