"""Tells from their source whether shared tests need to write files."""

import ast
import re
from collections.abc import Iterable

_WRITING = re.compile(
    r"tmp_path(_factory)?|tmpdir(_factory)?|tempfile|shutil|write_(text|bytes)|mkdir|makedirs|touch|chdir"
    r"|save(txt|z|z_compressed)|to_(csv|json|pickle)|FileHandler"
)
_OPENING = re.compile(r"open|\w+File|fdopen")
_WRITE_MODE = re.compile(r"[rbt]*[wax+][bt+]*(:\w+)?")


def writes_files(sources: Iterable[str | bytes], filename: str) -> bool:
    """Also true if they open the submission's own file, `filename`, which is otherwise only in memory."""
    for source in sources:
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError):
            continue  # Whatever runs the file says where.
        if any(_writes(node) or _names_submission(node, filename) for node in ast.walk(tree)):
            return True
    return False


def _writes(node: ast.AST) -> bool:
    match node:
        case ast.arg(name) | ast.alias(name) | ast.Attribute(_, name) | ast.ImportFrom(str(name)):
            return bool(_WRITING.fullmatch(name))
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), "save")):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if _OPENING.fullmatch(name):
            named = [keyword.value for keyword in node.keywords if keyword.arg == "mode"]
            texts = (value.value for value in node.args if isinstance(value, ast.Constant))
            modes = [*node.args[1:2], *named]
            return any(not isinstance(mode, ast.Constant) for mode in modes) or any(
                _WRITE_MODE.fullmatch(str(text)) for text in [*texts, *map(ast.literal_eval, modes)]
            )
    return False


def _names_submission(node: ast.AST, filename: str) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and f"/{node.value}".endswith(f"/{filename}")
    return isinstance(node, ast.Attribute) and node.attr in ("__file__", "getsourcefile", "getfile")
