"""Source for the random generators that a script's steps were given, each in the state that it had."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.judge.repro.literals import COMMA, Literals
from grader.judge.repro.names import Names
from grader.judge.repro.steps import GeneratorRef, Step
from grader.judge.wire import rng as generators
from grader.judge.wire.writer import encode


class GeneratorSource:
    """`add` appends a statement to the script."""

    def __init__(
        self, steps: list[Step], names: Names, literals: Literals, add: Callable[[str], None]
    ) -> None:
        self._names = names
        self._literals = literals
        self._add = add
        self._variables: dict[GeneratorRef, str] = {}
        self._seeded: dict[bytes, Any] = {}
        self._first: dict[GeneratorRef, GeneratorRef] = {}
        """A generator that goes on where an earlier one stopped is that one again."""
        self._uses: Counter[GeneratorRef] = Counter()
        stopped: dict[bytes, GeneratorRef] = {}
        for step in steps:
            for ref in step.uses:
                if type(ref) is not GeneratorRef:
                    continue
                if ref not in self._first:
                    unused = self._is_unused(ref)
                    self._first[ref] = ref if unused else stopped.pop(encode(ref.before), ref)
                    # An object that was made with a generator may keep it, and draw from it later.
                    if not step.makes:
                        stopped[encode(ref.after)] = self._first[ref]
                self._uses[self._first[ref]] += 1

    def refer(self, ref: GeneratorRef) -> str:
        ref = self._first[ref]
        if ref in self._variables:
            return self._variables[ref]
        entropy, spawn_key, (position, increment, has_spare, spare, spawned) = ref.before
        seed = self._literals.write(entropy)
        if spawn_key or spawned:
            options = f"spawn_key={self._literals.write(spawn_key)}{COMMA}n_children_spawned={spawned}"
            seed = f"{self._names.numpy('random.SeedSequence')}({seed}{COMMA}{options})"
        made = f"{self._names.numpy('random.default_rng')}({seed})"
        unused = self._is_unused(ref)
        if unused and self._uses[ref] == 1:
            return made
        name = self._variables[ref] = self._names.new("rng")
        self._add(f"{name} = {made}")
        if not unused:
            core = {"state": position, "inc": increment}
            state = {"bit_generator": "PCG64", "state": core, "has_uint32": has_spare, "uinteger": spare}
            self._add("# The test had already drawn from this generator.")
            self._add(f"{name}.bit_generator.state = {self._literals.write(state)}")
        return name

    def _is_unused(self, ref: GeneratorRef) -> bool:
        """Whether its seed alone gives its state."""
        entropy, spawn_key, state = ref.before
        key = encode(entropy, spawn_key)
        if key not in self._seeded:
            rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=spawn_key))
            self._seeded[key] = generators.state_of(rng)[:-1]
        return bool(state[:-1] == self._seeded[key])
