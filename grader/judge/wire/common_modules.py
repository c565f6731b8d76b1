"""The modules that both sides can import: libraries, and a problem's packages and provided modules."""

import sys
from types import ModuleType
from typing import Any

from grader.judge.spec import Rules
from grader.judge.wire.package_types import add_package_types

TEST_FRAMEWORKS = frozenset({"pytest", "_pytest", "pluggy", "hypothesis"})
_FUNCTION_TYPES = ("builtins", "numpy")
"""The packages that define the types of libraries' functions."""


def is_library(module: Any) -> bool:
    root = _root(module)
    return root == "numpy" or root in sys.stdlib_module_names


class CommonModules:
    def __init__(self, rules: Rules) -> None:
        self._provided = frozenset(map(_root, rules.get("provided_modules", ())))
        self._packages = frozenset(rules.get("packages", ())) - TEST_FRAMEWORKS
        add_package_types(self._packages)
        self._class_names: dict[type, list[str] | None] = {}

    def is_provided(self, module: Any) -> bool:
        return _root(module) in self._provided

    def is_package(self, module: Any) -> bool:
        return _root(module) in self._packages

    def loaded(self, module: str, qualified_name: str) -> Any:
        """What an imported module has under this name, or None. It runs no code to find out."""
        is_common = is_library(module) or self.is_package(module) or self.is_provided(module)
        found: Any = sys.modules.get(module) if is_common else None
        for name in filter(None, qualified_name.split(".")):
            found = vars(found).get(name) if isinstance(found, type | ModuleType) else None
        return found

    def global_name(self, value: Any) -> list[str] | None:
        """The module and name under which both sides have this very class, function or module.

        A provided function has none: it may keep state in its module, of which each side has its own copy.
        """
        module: Any
        if issubclass(type(value), type) and not is_library(value.__module__):
            return self.class_name(value)
        if type(value) is ModuleType:
            module, name = value.__name__, ""
        elif not issubclass(type(value), type) and _root(type(value).__module__) not in _FUNCTION_TYPES:
            return None  # Looking for its name could run its code.
        else:
            module = getattr(getattr(value, "__objclass__", value), "__module__", None)
            name = getattr(value, "__qualname__", None) or getattr(value, "__name__", "")
        is_named = type(module) is type(name) is str and self.loaded(module, name) is value
        return [module, name] if is_named and not self.is_provided(module) else None

    def class_name(self, kind: type) -> list[str] | None:
        """The same, for a package's or a provided class. `namedtuple` may have given it another name."""
        if not (self.is_provided(module := kind.__module__) or self.is_package(module)):
            return None
        if kind not in self._class_names:
            names = [kind.__qualname__, *getattr(sys.modules.get(module), "__dict__", ())]
            found = ([module, name] for name in names if self.loaded(module, name) is kind)
            self._class_names[kind] = next(found, None)
        return self._class_names[kind]


def _root(module: Any) -> str:
    return module.partition(".")[0] if type(module) is str else ""
