"""Writes steps out as a script for the scratch pane, which prints the value of each expression."""

import builtins
import textwrap
from dataclasses import dataclass
from typing import Any

from grader.judge.feedback.call_source import STATEMENTS, call_source
from grader.judge.repro.goal import ChangesArgument, Frequencies, Goal, Raises, Results
from grader.judge.repro.literals import COMMA, WIDTH, Literals, Unwritable, wrapped
from grader.judge.repro.names import Names
from grader.judge.repro.random_source import GeneratorSource
from grader.judge.repro.steps import UNKNOWN, GeneratorRef, Global, ObjectRef, Other, Ref, Step
from grader.judge.submission.console import Outline
from grader.judge.wire.error_info import Kind

_SHORT_ARGUMENT = 16
_FOLD_FROM = 4


@dataclass
class Statement:
    source: str
    shows: str | None = None
    """The expression whose value it prints, if that value is part of the goal."""
    times: int = 1


def write_script(steps: list[Step], goal: Goal, outline: Outline, limit: int) -> list[Statement]:
    """Raises Unwritable if the script would have over `limit` characters."""
    return _Writer(steps, goal, outline, limit).write()


class _Writer:
    def __init__(self, steps: list[Step], goal: Goal, outline: Outline, limit: int) -> None:
        self._steps = steps
        self._goal = goal
        self._parameters = outline.parameters
        self._room = limit
        self._statements: list[Statement] = []
        self._names = Names(outline.names)
        self._literals = Literals(self._names, self._refer, limit)
        self._generators = GeneratorSource(steps, self._names, self._literals, self._add)
        self._used = {ref for step in steps for ref in step.uses}
        self._objects: dict[Any, str] = {}
        self._types: dict[Any, str] = {}

    def write(self) -> list[Statement]:
        goal, in_goal = self._goal, set(self._goal.steps)
        for step in self._steps:
            if step not in in_goal:
                self._repeat(step)
            elif isinstance(goal, Results):
                self._show_result(step)
            elif isinstance(goal, Raises):
                self._add(self._call(step), may_fold=False)
            elif isinstance(goal, ChangesArgument):
                self._show_change(step, goal.where)
            else:
                self._collect_draws(step, goal)
        imports = [Statement(line) for line in self._names.imports]
        return imports + [self._folded(statement) for statement in self._statements]

    def _repeat(self, step: Step) -> None:
        """A step that only prepares for later ones, and prints nothing."""
        call = self._call(step)
        if step.error:
            caught = step.error.key if step.error.kind is Kind.EXCEPTION else "Exception"
            caught = caught if caught in vars(builtins) else "Exception"
            body = textwrap.indent(wrapped(call), "    ")
            self._add(f"try:\n{body}\nexcept {self._names.builtin(caught)}:\n    pass")
        elif not self._used.isdisjoint(step.makes):
            self._keep_objects(step, call)
        elif step.result is None or step.result is UNKNOWN or step.name in STATEMENTS:
            self._add(call)
        else:
            self._add(f"{self._names.shared('_')} = {call}")

    def _keep_objects(self, step: Step, call: str) -> str:
        """Give a variable to the result, and to each object in it that a later step uses."""
        whole = step.result.type_name if type(step.result) is ObjectRef else "result"
        self._add(f"{(result := self._names.new(whole))} = {call}")
        for ref, path in step.makes.items():
            if ref in self._used and type(ref) is ObjectRef:
                self._types[ref] = ref.type_name
                self._objects[ref] = self._names.new(ref.type_name) if path else result
                if path:
                    indices = "".join(f"[{self._literals.write(key)}]" for key in path)
                    self._add(f"{self._objects[ref]} = {result}{indices}")
        return result

    def _show_result(self, step: Step) -> None:
        call = self._call(step)
        if step.name in STATEMENTS:
            self._add(call)
            return
        if not self._used.isdisjoint(step.makes):
            call = self._keep_objects(step, call)
        # A console prints nothing for None, which is what a missing `return` gives.
        self._add(f"{self._names.builtin('print')}({call})" if step.result is None else call, shows=call)

    def _show_change(self, step: Step, where: int | str) -> None:
        name = self._names.shared(self._parameter(step, where))
        call = self._call(step, always_named=where)
        self._add(f"{name}  # before the call", shows=name)
        self._add(call if step.name in STATEMENTS else f"{self._names.shared('_')} = {call}")
        self._add(f"{name}  # after the call", shows=name)

    def _collect_draws(self, step: Step, goal: Frequencies) -> None:
        draws, numpy = self._names.shared("draws"), self._names.numpy
        if step is goal.steps[0]:
            self._add(f"{draws} = []")
        part = "" if goal.part is None else f"[{goal.part}]"
        self._add(f"{draws}.extend({numpy('ravel')}({self._call(step)}{part}))")
        if step is goal.steps[-1]:
            counts, integers = self._names.new("counts"), f"{numpy('int32')}({draws})"
            self._add(f"{counts} = {numpy('bincount')}({integers}, minlength={len(goal.shares)})")
            shares = f"({counts} / {counts}.sum()).round(5)"
            self._add("# Each value's share of the draws:")
            self._add(shares, shows=shares)

    def _call(self, step: Step, always_named: int | str | None = None) -> str:
        """The step's source. Long arguments get variables first, so that the call itself is easy to read."""
        target = self._refer(step.target) if step.target else None
        if target is None and step.name.startswith("__"):
            target = self._names.module("solution")
        if step.is_read:
            # The scratch pane has a copy of the module's names, which calls do not change.
            return f"{target or self._names.module('solution')}.{step.name}"
        values: list[tuple[int | str, Any]] = [*enumerate(step.args), *step.kwargs.items()]
        sources = {where: self._literals.write(value) for where, value in values}
        named, length = {always_named}, len(f"{target or ''}.{step.name}{', '.join(sources.values())}")
        for where in sorted(sources, key=lambda where: -len(sources[where])):
            if length > WIDTH - _SHORT_ARGUMENT and len(sources[where]) > _SHORT_ARGUMENT:
                named.add(where)
                length -= len(sources[where]) - len(self._parameter(step, where))
        for where, source in sources.items():
            if where in named:
                sources[where] = self._names.shared(self._parameter(step, where))
                self._add(f"{sources[where]} = {source}")
        listed = [f"{at}={source}" if type(at) is str else source for at, source in sources.items()]
        return call_source(target, step.name, listed, COMMA, self._names.builtin)

    def _parameter(self, step: Step, where: int | str) -> str:
        if isinstance(where, str):
            return where
        function = f"{self._types[step.target]}.{step.name}" if step.target in self._types else step.name
        parameters = self._parameters.get(function, ())
        return parameters[where] if where < len(parameters) else f"argument_{where + 1}"

    def _refer(self, ref: Ref | Global | Other) -> str:
        if type(ref) is Global:
            return ref.name
        if type(ref) is GeneratorRef:
            return self._generators.refer(ref)
        if ref not in self._objects:
            raise Unwritable
        return self._objects[ref]

    def _add(self, source: str, shows: str | None = None, *, may_fold: bool = True) -> None:
        source = wrapped(source)
        last = self._statements[-1] if self._statements else None
        if last and last.source == source and may_fold and not (shows or last.shows):
            last.times += 1
            return
        self._room -= len(source) + 1
        if self._room < 0:
            raise Unwritable
        self._statements.append(Statement(source, shows and wrapped(shows)))

    def _folded(self, statement: Statement) -> Statement:
        """A statement that comes many times running, as a loop."""
        if statement.times < _FOLD_FROM:
            return Statement("\n".join([statement.source] * statement.times), statement.shows)
        loop = f"for {self._names.shared('_')} in {self._names.builtin('range')}({statement.times}):"
        return Statement(f"{loop}\n{textwrap.indent(statement.source, '    ')}")
