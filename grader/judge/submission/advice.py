"""Names the cause of an exception whose own text does not. Each sentence must hold whenever it is given."""

import re
import traceback
from importlib.util import find_spec

from grader.judge.submission.syntax_errors import needs_newer_python

_USUAL_IMPORTS = {
    **{name: f"import {name}" for name in ("numpy", "math", "random", "heapq", "itertools", "collections")},
    **{name: f"from collections import {name}" for name in ("deque", "defaultdict", "namedtuple", "Counter")},
    **{name: f"from typing import {name}" for name in ("List", "Dict", "Tuple", "Optional", "Union", "Any")},
    "np": "import numpy as np",
    "dataclass": "from dataclasses import dataclass",
}
_OTHER_LANGUAGES = {"true": "True", "false": "False", "null": "None", "none": "None"}
_IN_NUMPY = ("sqrt", "exp", "log", "zeros", "ones", "arange", "linspace", "argmax", "argmin", "argsort")
_NEWER_NAMES = {
    **dict.fromkeys(
        ("itertools.batched", "math.sumprod", "random.binomialvariate", "typing.override"), (3, 12)
    ),
    **dict.fromkeys(("copy.replace", "math.fma", "typing.ReadOnly", "typing.TypeIs"), (3, 13)),
    **{
        f"heapq.{name}_max": (3, 14)
        for name in ("heapify", "heappush", "heappop", "heapreplace", "heappushpop")
    },
}
_NUMBER = r"'(?:int|float|numpy\.(?:float|int)\d+)'"
_BY_TEXT = {
    rf"ufunc 'bitwise_xor' not supported|for \^=?: {_NUMBER} and {_NUMBER}": (
        "In Python, a power is `**`. The operator `^` is a bitwise exclusive or."
    ),
    rf"ufunc 'bitwise_(?:and|or)' not supported|for [&|]: {_NUMBER} and {_NUMBER}": (
        "`&` and `|` take booleans or integers, and bind tighter than a comparison: "
        "write `(a < b) & (c < d)`, with the brackets."
    ),
    r"truth value of an array with more than one element": (
        "`if`, `and`, `or`, `not` and Python's own `max` and `min` need one value, and here got an array. "
        "For each element, there are `np.where`, `&`, `|`, `~`, `np.maximum` and `np.minimum`."
    ),
    r"only (?:length-1|size-1|0-dimensional) arrays can be converted to Python scalars": (
        "`float`, `int` and the functions of `math` take one number, and here got an array. "
        "NumPy's own, such as `np.exp` and `.astype(int)`, work on each element."
    ),
    r"indices must be integers.*, not (?:numpy\.)?float"
    r"|'(?:numpy\.)?float\d*' object cannot be interpreted as an": (
        "An integer is needed here. `/` always gives a float, while `//` keeps integers whole."
    ),
    r"arrays used as indices must be of integer": (
        "`np.zeros`, `np.empty`, an empty list and `/` all give floats. Indices need `dtype=int`."
    ),
    r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('u?int": (
        "An operator such as `/=` keeps the array's type, and this array holds integers. "
        "Make it with `dtype=float`, or write `a = a / b`."
    ),
    r"Integers to negative integer powers": "Make the base or the exponent a float first.",
    r"Cannot interpret '\d+' as a data type": "A shape is one tuple, as in `np.zeros((3, 4))`.",
    r"(?:unsupported operand|bad operand|not supported between).*'(?:builtin_function_or_method|method)'"
    r"|'(?:builtin_function_or_method|method)' object is not (?:subscriptable|iterable)": (
        "A function or method is used here, but not called. A call needs its brackets, as in `a.max()`."
    ),
    rf"^(?:{_NUMBER}|'numpy.ndarray'|'tuple'|'list') object is not callable": (
        "Round brackets after a value call it. Indexing is `a[i]`, a product needs its `*`, "
        "and a variable hides a function or method of the same name."
    ),
    r"can't multiply sequence by non-int of type '(?:numpy\.)?float"
    rf"|for (?:\*\* or pow\(\)|[-/]): (?:'list' and {_NUMBER}|{_NUMBER} and 'list')": (
        "Arithmetic works on each element of a NumPy array, but not of a list or a string."
    ),
}
_OPTIONAL = re.compile(r"(?:accessor requires |optional dependency '|`Import |No module named ')(\w+)")
_SECOND_ARGUMENT = re.compile(r"cannot be interpreted as an integer|only integer scalar arrays")


def advice_on(error: BaseException, text: str) -> str | None:
    if isinstance(error, RecursionError):
        return "The recursion never ends, or goes too deep. Does every path reach a base case?"
    if isinstance(error, NotImplementedError):
        return "This part is still to be written."
    if isinstance(error, NameError):
        return _on_name(error.name or "")
    if isinstance(error, StopIteration) and _modules_passed(error)[-1:] == ["unittest.mock"]:
        return "Your code asked for more than the test has to give. Does it call input() once too often?"
    if isinstance(error, RuntimeError) and "start new thread" in text:
        return "A function that the tests call cannot start threads. Do the work directly."
    if isinstance(error, PermissionError):
        return (
            "A submission can read only the provided files. It cannot write, or use the network or processes."
        )
    if isinstance(error, ImportError | AttributeError):
        return _on_module(error, text)
    if isinstance(error, TypeError) and _SECOND_ARGUMENT.search(text) and (name := _reduction(error)):
        return f"The second argument of `np.{name}` is an axis. `np.{name}imum` compares two values."
    if isinstance(error, TypeError | ValueError | IndexError):
        return next((advice for pattern, advice in _BY_TEXT.items() if re.search(pattern, text)), None)
    return None


def _on_name(name: str) -> str | None:
    if name in _USUAL_IMPORTS:
        return f"Add `{_USUAL_IMPORTS[name]}` at the top of your file."
    if name in _OTHER_LANGUAGES:
        return f"Python's constant is spelt `{_OTHER_LANGUAGES[name]}`."
    if name in ("display", "get_ipython"):
        return f"`{name}` is built in only in a notebook."
    return f"NumPy's function is `np.{name}`." if name in _IN_NUMPY else None


def _on_module(error: ImportError | AttributeError, text: str) -> str | None:
    # A package words its own error for an optional one that it lacks, and may advise installing it.
    is_packages = "." in "".join(_modules_passed(error)[-1:])
    if is_packages and (found := _OPTIONAL.search(text)) and not find_spec(name := found[1].lower()):
        return f"`{name}` is not available in this problem."
    if found := re.match(r"module '(\w+)' has no attribute '(\w+)'", text):
        name = f"{found[1]}.{found[2]}"
    elif found := re.match(r"cannot import name '(\w+)' from '(\w+)'", text):
        name = f"{found[2]}.{found[1]}"
    else:
        return None
    return needs_newer_python(f"`{name}`", _NEWER_NAMES[name]) if name in _NEWER_NAMES else None


def _modules_passed(error: BaseException) -> list[str]:
    return [str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_tb(error.__traceback__)]


def _reduction(error: BaseException) -> str | None:
    """The name of `np.max` or `np.min`, if one of them raised the error."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    names = (frame.f_code.co_name for frame in frames if frame.f_globals.get("__package__") == "numpy._core")
    return next((name for name in names if name in ("max", "min")), None)
