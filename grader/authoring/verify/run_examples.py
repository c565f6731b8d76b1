"""A script that runs a statement's examples as doctests, and writes down those that fail."""

import doctest
import importlib
import json
import re
import sys
import traceback
import types
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from grader.runtimes.native.time_limit import time_limit

LOAD_SECONDS, BLOCK_SECONDS = 10, 60
NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int)\d+\(([^()]*)\)|np\.(True|False)_")
FLOAT = re.compile(r"(?<![\w.])(-?(?:\d+\.\d*|\.\d+|\d+(?=e[-+]?\d))(?:e[-+]?\d+)?)")
DIGITS_OF_A_ROUNDED_NUMBER = 3


def same_output(want: str, got: str) -> bool:
    """Whether the texts agree, apart from spacing, NumPy's names for scalars, and rounding."""
    wanted, actual = (FLOAT.split(NUMPY_SCALAR.sub(r"\1\2", text)) for text in (want, got))
    same_words = [_no_spaces(part) for part in wanted[::2]] == [_no_spaces(part) for part in actual[::2]]
    return same_words and all(map(_same_number, wanted[1::2], actual[1::2]))


def _no_spaces(text: str) -> str:
    return re.sub(r"\s+(?=\W)|(?<=\W)\s+", "", text.strip())


def _same_number(want: str, got: str) -> bool:
    printed, actual = Decimal(want), Decimal(got)
    _, digits, exponent = printed.as_tuple()
    tolerance = abs(printed) / 10**6
    # `0.5` claims to be exact, where `0.500` may stand for 0.5004.
    if len(digits) >= DIGITS_OF_A_ROUNDED_NUMBER:
        tolerance = max(tolerance, Decimal("0.5").scaleb(int(exponent)))
    return abs(printed - actual) <= tolerance


class _Checker(doctest.OutputChecker):
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        return super().check_output(want, got, optionflags) or same_output(want, got)


class _Runner(doctest.DocTestRunner):
    def __init__(self) -> None:
        super().__init__(_Checker(), verbose=False, optionflags=doctest.DONT_ACCEPT_TRUE_FOR_1)
        self.wrong: list[tuple[int, str]] = []

    def report_failure(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        printed, got = example.want.strip() or "nothing", got.strip() or "nothing"
        detail = f">>> {example.source}statement: {printed}\nreference: {got}"
        self.wrong.append(((test.lineno or 0) + example.lineno, detail))

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        self.report_failure(out, test, example, "".join(traceback.format_exception_only(exc_info[1])))


def _reference(name: str, is_program: bool) -> types.ModuleType:
    """A program has no input here, so it keeps the names that it defines before it reads any."""
    path = Path(name.replace(".", "/") + ".py")
    module = sys.modules[name] = types.ModuleType(name)
    sys.modules.setdefault("solution", module)
    module.__file__ = str(path.resolve())
    package, _, own_name = name.rpartition(".")
    with suppress(*(Exception, SystemExit) if is_program else ()):
        module.__package__ = package
        exec(compile(path.read_text(encoding="utf-8"), path, "exec"), vars(module))
    if package:
        setattr(importlib.import_module(package), own_name, module)
    return module


def main(results: Path) -> None:
    request = json.load(sys.stdin)
    sys.path.insert(0, str(Path.cwd()))
    with time_limit(LOAD_SECONDS):
        module = _reference(request["module"], request["is_program"])
    scope = {"np": np, **vars(module)}
    runner = _Runner()
    for code, line in request["blocks"]:
        test = doctest.DocTestParser().get_doctest(code, scope, "statement.md", None, line)
        with time_limit(BLOCK_SECONDS):
            runner.run(test, clear_globs=False)
        scope = test.globs
    results.write_text(json.dumps(runner.wrong))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
