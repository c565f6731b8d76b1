"""What the hidden tests and their failures say about the values that the code should hold."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from numbers import Real

from grader.judge.feedback.failure import Failure
from grader.judge.wire.error_info import Kind

_MOST = 200
_LONGEST_TEXT = 200


class Clues:
    def __init__(self, tests: str, failures: list[Failure]) -> None:
        pairs = [(one.comparison.got, one.comparison.expected) for one in failures if one.comparison]
        expected = [value for _, value in pairs] + [one.expected_output for one in failures]
        literals = [node.value for node in ast.walk(ast.parse(tests)) if isinstance(node, ast.Constant)]
        texts = (line for text in expected + literals if type(text) is str for line in text.splitlines())
        self.texts = [text for text in dict.fromkeys(texts) if len(text) <= _LONGEST_TEXT][:_MOST]
        """Lines of text, those that were expected first."""
        self.expected = [*dict.fromkeys(value for value in expected if type(value) in (int, float, str))]
        self.differences = [*dict.fromkeys(_differences(pairs))]
        """Each wrong number's offset from the right one, and its factor."""
        self.exceptions = [*dict.fromkeys(re.findall(r"\b[A-Z]\w*(?:Error|Exception)\b", tests))]
        self.missing = [one.key for one in failures if one.kind is Kind.MISSING]
        """Names that a test looked for in vain."""
        for one in failures:
            self.missing += re.findall(r"(?:no attribute|cannot import name) '(\w+)'", one.summary)
        self.changed_argument = any(one.kind is Kind.CHANGED_ARGUMENT for one in failures)
        shown = "".join(str(one.call.args if one.call else one.source or "")[:_MOST] for one in failures[:2])
        self.characters = [*dict.fromkeys(shown)]
        """Those in the failing calls."""


def _differences(pairs: list[tuple[object, object]]) -> Iterator[tuple[float, float]]:
    for got, expected in pairs:
        if isinstance(got, Real) and isinstance(expected, Real) and got:
            with suppress(OverflowError):
                yield float(expected) - float(got), float(expected) / float(got)
