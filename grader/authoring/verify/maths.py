"""Checks maths by typesetting it with the KaTeX that the page uses."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files

import quickjs

from grader.authoring.verify.findings import Finding, GraderFault
from grader.authoring.verify.prose import all_prose
from grader.course import Problem

TYPESET = """(tex, displayMode) => {
  try { katex.renderToString(tex, { displayMode, strict: false, output: "mathml" }); return null; }
  catch (error) { return error.rawMessage ?? String(error); }
}"""
# QuickJS must stay on the thread that started it.
_engine_thread = ThreadPoolExecutor(1)


def broken_maths(problem: Problem) -> Iterator[Finding]:
    for prose in all_prose(problem):
        for token, line in prose.tokens():
            if token.type.startswith("math_"):
                display = token.type != "math_inline"
                if error := _engine_thread.submit(_error_in, token.content, display).result():
                    message = f"this maths cannot be typeset: {error}"
                    yield Finding(prose.path, message, line, token.content.strip())
            elif token.type == "inline":
                text = "".join(child.content for child in token.children or () if child.type == "text")
                if text.count("$") > token.content.count(r"\$"):
                    message = r"a $ opens maths that is never closed; for a dollar sign, write \$"
                    yield Finding(prose.path, message, line, token.content)
                elif "(" in text and re.search(r"\\\(.*\\\)", re.sub(r"`.*?`", "", token.content)):
                    message = r"maths in \( and \) is not typeset; put it between $ signs"
                    yield Finding(prose.path, message, line, token.content)


def _error_in(tex: str, display: bool) -> str | None:
    return _typesetter()(tex, display)


@cache
def _typesetter() -> Callable[[str, bool], str | None]:
    katex = files("grader") / "static" / "katex.min.js"
    if not katex.is_file():
        raise GraderFault(f"{katex} is missing. In a checkout, run `make setup`.")
    context = quickjs.Context()
    context.eval("var console = { log() {}, warn() {}, error() {} };")
    context.eval(katex.read_text(encoding="utf-8"))
    typeset: Callable[[str, bool], str | None] = context.eval(TYPESET)
    return typeset
