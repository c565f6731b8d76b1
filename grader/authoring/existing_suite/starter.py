"""Writes a starter: the outline of what the tests use of the solution, with none of its code.

What the tests do not name is left out, since a helper or a table gives a way of solving away.
"""

import ast
import builtins
import copy
import inspect
import re
from collections.abc import Iterable, Iterator, Set

from grader.authoring.existing_suite.python_file import PythonFile, names_bound, statements
from grader.authoring.source import Definition, Function, parse
from grader.course.rules import is_dotted_name

_CODE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.IfExp, ast.NamedExpr)
_DECLARING = {"namedtuple", "NamedTuple", "TypedDict", "TypeVar", "NewType", "ParamSpec", "field", "auto"}
_DECLARING |= {
    "Enum",
    "IntEnum",
    "Flag",
    "object",
    "range",
    "float",
    "set",
    "frozenset",
    "tuple",
    "list",
    "dict",
}
_DECLARING |= {"Decimal", "Fraction", "date", "datetime", "timedelta", "Path", "getLogger"}
"""Calls that state a value, rather than work it out."""
_ACCESSORS = ("setter", "getter", "deleter")
_RUNNING_A_PROGRAM = ("run_program", "run_module", "run_path")
_RUN_ON_LOADING = ("__init_subclass__", "__class_getitem__", "__set_name__", "__new__", "__post_init__")
"""Special methods that the starter's own classes and constants could call."""
PROGRAM = "raise NotImplementedError\n"


def names_used(nodes: Iterable[ast.AST], *, variables: bool) -> set[str]:
    """Every name by which this code could reach something of the solution's.

    Its `variables` count only after `import *`.
    """
    names: set[str] = set()
    for node in nodes:
        match node:
            case ast.Attribute(_, name) | ast.keyword(str(name)):
                names.add(name)
            case ast.Name(name) if variables:
                names.add(name)
            case ast.FunctionDef(name):  # A test's subclass may override it.
                names.add(name)
            case ast.Constant(str(text)) if is_dotted_name(text) or ">>>" in text:
                names.update(re.findall(r"\w+", text))
    return names


class Starter:
    """`users` are the tests and their helpers. The constants in `hidden` lose their values."""

    def __init__(self, solution: PythonFile, module: str, users: list[PythonFile], hidden: Set[str]) -> None:
        nodes = [node for file in users for node in file.nodes]
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        imported = {
            a.name for node in imports if f".{module}".endswith(f".{node.module}") for a in node.names
        }
        self._used = imported | names_used(nodes, variables="*" in imported)
        called = (node.func for node in nodes if isinstance(node, ast.Call))
        self._called = names_used(called, variables=True)
        self._hidden = hidden
        self._solution = solution
        self._statements = _last_bindings(statements(solution.tree))
        self._functions = {node.name for node in self._statements if isinstance(node, Function)}
        self._classes = {node.name for node in self._statements if isinstance(node, ast.ClassDef)}
        self.outline = self._outline()

    @property
    def source(self) -> str:
        """A file that defines nothing is a program."""
        return layout(self.outline) if self.outline else PROGRAM

    def _outline(self) -> list[ast.stmt]:
        wanted = self._wanted()
        while True:
            kept = [self._reduced(node, wanted) for node in self._statements]
            outline = [node for node in kept if node]
            needed = {name for node in outline for name in _names_read(node)}
            if needed <= wanted:
                break
            wanted |= needed
        known = {*vars(builtins), *(name for node in outline for name in names_bound(node))}
        has_gaps = bool(needed - known - self._class_level_names(outline))
        outline = [node for node in outline if has_gaps or "*" not in names_bound(node)]
        return outline if any(not isinstance(node, ast.Import | ast.ImportFrom) for node in outline) else []

    def _wanted(self) -> set[str]:
        wanted = {"*", *self._used}
        if wanted.isdisjoint(self._solution.defined) and self._called.isdisjoint(_RUNNING_A_PROGRAM):
            # The tests work the names out as they run.
            wanted |= {name for name in self._functions | self._classes if not name.startswith("_")}
        classes = [node for node in self._statements if isinstance(node, ast.ClassDef)]
        covered = {name for node in classes if node.name in wanted for name in _members(node)}
        # The tests may call the methods of a result whose class they never name.
        return wanted | {node.name for node in classes if (_members(node) & self._used) - covered}

    def _class_level_names(self, outline: list[ast.stmt]) -> set[str]:
        return {name for node in outline if isinstance(node, ast.ClassDef) for name in _members(node)}

    def _reduced(self, node: ast.stmt, wanted: Set[str]) -> ast.stmt | None:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return node
        if wanted.isdisjoint(names_bound(node)):
            return None
        node = copy.deepcopy(node)
        if isinstance(node, ast.Import | ast.ImportFrom):
            bound = zip(node.names, names_bound(node), strict=True)
            node.names = [alias for alias, name in bound if name in wanted]
        elif isinstance(node, Definition):
            self._empty(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            return self._constant(node)
        return node

    def _empty(self, node: Definition) -> None:
        docstring = node.body[:1] if ast.get_docstring(node) is not None else []
        node.decorator_list = [mark for mark in node.decorator_list if not self._is_own_decorator(mark)]
        if isinstance(node, Function):
            node.body = [*docstring, ast.Raise(ast.Name("NotImplementedError", ast.Load()))]
            arguments = node.args
            arguments.defaults = [self._default(value) for value in arguments.defaults]
            arguments.kw_defaults = [value and self._default(value) for value in arguments.kw_defaults]
            return
        is_enum = any(re.search(r"(Enum|Flag)$", ast.unparse(base)) for base in node.bases)
        members = list(statements(node))
        wanted = set(self._used)
        for member in members:
            is_field = isinstance(member, ast.AnnAssign) or (is_enum and isinstance(member, ast.Assign))
            wanted |= {name for name in names_bound(member) if is_field or _is_special(name, member)}
        for _ in range(2):  # A default may read a constant of the class.
            body = [kept for member in members if (kept := self._reduced(member, wanted))]
            wanted |= {name for kept in body for name in _names_read(kept)}
        node.body = [*docstring, *body] or [ast.Pass()]

    def _is_own_decorator(self, mark: ast.expr) -> bool:
        """The solution's own would run as the starter loads."""
        is_accessor = isinstance(mark, ast.Attribute) and mark.attr in _ACCESSORS
        called = mark.func if isinstance(mark, ast.Call) else mark
        is_register = isinstance(called, ast.Attribute) and called.attr == "register"
        return is_register or (not is_accessor and not self._solution.defined.isdisjoint(_names_read(called)))

    def _default(self, value: ast.expr) -> ast.expr:
        calls = (node.func for node in ast.walk(value) if isinstance(node, ast.Call))
        runs_own_code = any(self._solution.defined.intersection(_names_read(called)) for called in calls)
        return ast.Constant(None) if runs_own_code else value

    def _constant(self, node: ast.Assign | ast.AnnAssign) -> ast.stmt:
        names = names_bound(node)
        if node.value is None:
            return node
        is_class = isinstance(node.value, ast.Call) and self._is_stated(node.value)
        if len(names) == 1 and names[0] in self._called & self._used and not is_class:
            return self._function(names[0], node)
        is_table = isinstance(node.value, ast.Dict | ast.List | ast.Set | ast.Tuple) and len(names) == 1
        is_private_table = is_table and self._used.isdisjoint(names) and node.col_offset == 0
        if self._hidden.isdisjoint(names) and not is_private_table and self._is_stated(node.value):
            return node
        if isinstance(node, ast.AnnAssign):
            node.value = ast.Constant(None)
            return node
        return ast.copy_location(
            ast.Assign([ast.Name(name, ast.Store()) for name in names], ast.Constant(None)), node
        )

    def _function(self, name: str, node: ast.Assign | ast.AnnAssign) -> ast.stmt:
        """For `f = lambda x: …` and `f = g`. After `f = make(…)`, it is like the function inside `make`."""
        assert node.value
        origins = [own for own in self._statements if set(names_bound(own)) & set(_names_read(node.value))]
        inside = (inner for part in (node.value, *origins) for inner in ast.walk(part))
        found = [inner for inner in inside if isinstance(inner, Function | ast.Lambda)]
        if isinstance(node.value, ast.Call):
            found = [inner for inner in found if inner not in origins]
        function = parse(f"def {name}(*args): pass").body[0]
        assert isinstance(function, ast.FunctionDef)
        function.args = copy.deepcopy(found[0].args) if found else function.args
        self._empty(function)
        return function

    def _is_stated(self, value: ast.expr) -> bool:
        """Whether it holds no code, and needs nothing that the starter leaves out."""
        for node in ast.walk(value):
            is_work = (
                isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] not in _DECLARING
            )
            if is_work or isinstance(node, _CODE):
                return False
        read = set(_names_read(value))
        if any(inspect.isbuiltin(vars(builtins).get(name)) for name in read - self._solution.defined):
            return False
        constants = (self._solution.defined - self._classes) & read
        sources = [node for node in self._statements if constants.intersection(names_bound(node))]
        return self._hidden.isdisjoint(read) and all(
            isinstance(node, ast.Assign | ast.AnnAssign)
            and isinstance(node.value, ast.Constant | ast.Subscript)
            for node in sources
        )


def layout(outline: list[ast.stmt]) -> str:
    """With blank lines as PEP 8 has them."""
    text, last = "", None
    for node in outline:
        kind = Definition if isinstance(node, Definition) else isinstance(node, ast.Import | ast.ImportFrom)
        gap = 0 if last is None else 2 if Definition in (kind, last) else int(kind != last)
        code = ast.unparse(node)
        if isinstance(node, ast.ClassDef):
            code = re.sub(r"(?m)^(class .*:)\n\n", r"\1\n", code)
        text, last = f"{text}{chr(10) * gap}{code}\n", kind
    return text


def _last_bindings(nodes: Iterable[ast.stmt]) -> list[ast.stmt]:
    """Of an import and its fallback, the first is kept. Of two definitions, the last is."""
    kept: dict[object, ast.stmt] = {}
    for node in nodes:
        key = tuple(names_bound(node))
        if isinstance(node, ast.Import | ast.ImportFrom):
            kept.setdefault(ast.dump(node) if isinstance(node, ast.Import) or "*" in key else key, node)
        elif key and (isinstance(node, Definition) or key not in kept):
            kept[key] = node
    return list(kept.values())


def _is_special(name: str, member: ast.stmt) -> bool:
    return isinstance(member, Function) and name[:2] == name[-2:] == "__" and name not in _RUN_ON_LOADING


def _members(node: ast.ClassDef) -> set[str]:
    return {name for member in statements(node) for name in names_bound(member) if not name.startswith("__")}


def _names_read(node: ast.AST) -> Iterator[str]:
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Load):
            yield inner.id
