"""The names in a script, chosen to stay clear of the submission's own."""

import builtins
import keyword
import re
from collections.abc import Collection

_RESERVED = frozenset({*keyword.kwlist, *vars(builtins), "np"}) - {"_"}


class Names:
    def __init__(self, taken: Collection[str]) -> None:
        self.imports: list[str] = []
        """The statements that the names given so far need."""
        self._taken = taken
        self._given: set[str] = set()
        self._shared: dict[str, str] = {}
        self._modules = {} if "np" in taken else {"numpy": "np"}

    def new(self, wanted: str) -> str:
        """A variable that nothing else uses, as close to `wanted` as can be."""
        stem = re.sub(r"\W", "", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", wanted), flags=re.ASCII).lower()
        name = stem = stem if stem.isidentifier() else "value"
        number = 1
        while name in self._given or name in self._taken or name in _RESERVED:
            number += 1
            name = f"{stem}_{number}"
        self._given.add(name)
        return name

    def shared(self, wanted: str) -> str:
        """The same variable each time, for values that are used at once."""
        if wanted not in self._shared:
            self._shared[wanted] = self.new(wanted)
        return self._shared[wanted]

    def module(self, module: str) -> str:
        if module not in self._modules:
            name = self._modules[module] = self.new(module)
            self.imports.append(f"import {module}" if name == module else f"import {module} as {name}")
        return self._modules[module]

    def builtin(self, name: str) -> str:
        return f"{self.module('builtins')}.{name}" if name in self._taken else name

    def numpy(self, name: str) -> str:
        return f"{self.module('numpy')}.{name}"
