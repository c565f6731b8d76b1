"""NumPy's names, for the editor's completion. web/src/editor/completion.ts reads them."""

import inspect
from collections.abc import Iterable


def numpy_names() -> dict[str, list[tuple[str, str, str]]]:
    """By module or class, each public member's name, kind and one-line summary."""
    import numpy as np

    modules = [np, np.random, np.linalg, np.testing]
    names = {module.__name__: _members(module, module.__all__) for module in modules}
    return names | {kind.__name__: _members(kind, dir(kind)) for kind in (np.ndarray, np.random.Generator)}


def _members(owner: object, names: Iterable[str]) -> list[tuple[str, str, str]]:
    # Looked up statically, so that lazy submodules stay unimported and deprecated names stay quiet.
    public = sorted(name for name in set(names) if not name.startswith("_"))
    members = {name: inspect.getattr_static(owner, name, None) for name in public}
    return [
        (name, "function" if callable(member) else "variable", _summary(member))
        for name, member in members.items()
    ]


def _summary(member: object) -> str:
    if not (callable(member) or inspect.isdatadescriptor(member)):
        return ""  # A constant has only its type's docstring.
    paragraphs = (" ".join(part.split()) for part in (inspect.getdoc(member) or "").split("\n\n"))
    # Functions written in C put their signature first.
    prose = (text for text in paragraphs if text.strip("-") and "(" not in text.split()[0])
    return next(prose, "").split(". ")[0][:160]
