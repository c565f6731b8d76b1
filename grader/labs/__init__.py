"""Labs: experiments that run on students' solutions. A lab's own code imports its API from here.

The browser has this file and `run*.py` only, so the loader is imported when first asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grader.labs.run_api import Circle, Drawing, Line, Point, Trial

if TYPE_CHECKING:
    from grader.labs.load import Lab, load_labs

__all__ = ["Circle", "Drawing", "Lab", "Line", "Point", "Trial", "load_labs"]


def __getattr__(name: str) -> Any:
    if name in ("Lab", "load_labs"):
        return getattr(import_module("grader.labs.load"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
