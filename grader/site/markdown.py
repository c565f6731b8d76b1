"""Authors' Markdown as HTML. Maths is left as TeX in `.math` elements, which the page typesets."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from grader.site.resource import IMAGE_TYPES

_LABEL = re.compile(r"\s*\(([^()]+)\)")
_END_OF_EQUATION = re.compile(r"(?=(\\end\{(equation|align|alignat|gather)\*?\})?\s*\Z)")


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return ""  # markdown-it then escapes the code itself.
    return pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))


def _tagged(tex: str, label: str) -> str:
    """In a numbered environment the tag goes inside, where it replaces the automatic number."""
    text = re.sub(r"[#%&_{}]", r"\\\g<0>", label)
    return _END_OF_EQUATION.sub(lambda _: f"\n\\tag{{{text}}}", tex, count=1)


def _labels_to_tags(state: StateCore) -> None:
    r"""Rewrite `$$ x $$ (3)` as `$$ x \tag{3} $$`, so that the label is set beside its equation."""
    for token in state.tokens:
        if token.type == "math_block_label":
            token.type, token.content = "math_block", _tagged(token.content, token.info)
        for maths, after in pairwise(token.children or ()):
            follows_maths = (maths.type, after.type) == ("math_inline_double", "text")
            if follows_maths and (label := _LABEL.fullmatch(after.content)):
                maths.content, after.content = _tagged(maths.content, label[1]), ""


parser = MarkdownIt("commonmark", {"html": False, "highlight": _highlight}).enable("table")
parser.use(dollarmath_plugin, label_normalizer=str.strip, double_inline=True)
parser.core.ruler.push("labels_to_tags", _labels_to_tags)


def render_markdown(text: str) -> str:
    """HTML in which the author's raw HTML stays text."""
    html: str = parser.render(text)
    return html


def figure_paths(text: str) -> set[str]:
    """The relative paths of the images that the text shows."""
    inline = (child for token in parser.parse(text) for child in token.children or ())
    addresses = (urlsplit(str(token.attrs["src"])) for token in inline if token.type == "image")
    return {unquote(address.path) for address in addresses if not address.scheme and not address.netloc}


def figure_files(folder: Path, texts: list[str]) -> dict[str, Path]:
    """By relative path, the images inside the folder that the texts show."""
    names = sorted({name for text in texts for name in figure_paths(text)})
    paths = {Path(name).as_posix(): (folder / name).resolve() for name in names}
    return {
        name: path
        for name, path in paths.items()
        if path.is_relative_to(folder.resolve()) and path.suffix.lower() in IMAGE_TYPES and path.is_file()
    }


def first_example(text: str) -> str:
    """The code of the text's first `pycon` block, without its prompts and results."""
    blocks = (token.content for token in parser.parse(text) if token.info.strip() == "pycon")
    lines = next(blocks, "").splitlines()
    return "".join(line[4:] + "\n" for line in lines if line.startswith((">>> ", "... ")))
