"""Authors' Markdown as HTML. Maths is left as TeX in `.math` elements, which the page typesets."""

from urllib.parse import unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return ""  # markdown-it then escapes the code itself.
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))


parser = MarkdownIt("commonmark", {"html": False, "highlight": _highlight}).enable("table")
parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)


def render_markdown(text: str) -> str:
    """HTML in which the author's raw HTML stays text."""
    html: str = parser.render(text)
    return html


def figure_paths(text: str) -> set[str]:
    """The relative paths of the images that the text shows."""
    inline = (child for token in parser.parse(text) for child in token.children or ())
    addresses = (urlsplit(str(token.attrs["src"])) for token in inline if token.type == "image")
    return {unquote(address.path) for address in addresses if not address.scheme and not address.netloc}


def first_example(text: str) -> str:
    """The code of the text's first `pycon` block, without its prompts and results."""
    blocks = (token.content for token in parser.parse(text) if token.info.strip() == "pycon")
    lines = next(blocks, "").splitlines()
    return "".join(line[4:] + "\n" for line in lines if line.startswith((">>> ", "... ")))
