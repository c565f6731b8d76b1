"""People's text as HTML: their code, and their Markdown. Neither can carry markup of its own."""

import re

from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from grader.similarity.tokens import text_of

MAX_HIGHLIGHTED = 20_000
"""Characters. The lexer is slow on long, odd input, and students choose the input."""

_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).disable(
    ["image", "heading", "lheading"]
)


def code_lines(code: str) -> list[str]:
    """Each is escaped already, or is left for the template to escape. A notebook's are those of its cells."""
    text = text_of(code) or code
    if len(text) > MAX_HIGHLIGHTED:
        return re.split(r"\r\n?|\n", text)
    html = highlight(text, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


def markdown(text: str) -> Markup:
    return Markup(_markdown.render(text))
