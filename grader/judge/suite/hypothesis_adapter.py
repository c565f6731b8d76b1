"""Runs a Hypothesis property: the same examples every time, drawn once, and a failure shrunk.

Drawing costs many times what a call does, so examples that are plain data are recorded and replayed,
smallest first. This uses Hypothesis's engine directly, which is why its version is pinned.
"""

import base64
import inspect
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.control import BuildContext
from hypothesis.database import choices_from_bytes, choices_to_bytes
from hypothesis.errors import UnsatisfiedAssumption
from hypothesis.internal.conjecture import providers
from hypothesis.internal.conjecture.data import ConjectureData, ConjectureResult, Status
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.internal.conjecture.shrinker import sort_key
from hypothesis.internal.constants_ast import Constants

from grader.judge.wire import codec
from grader.judge.wire.reader import decode
from grader.judge.wire.writer import encode

__tracebackhide__ = True

EXAMPLES = 50
SHRINK_STEPS = 60

Example = dict[str, Any]
Choices = tuple[Any, ...]


class _Enough(BaseException):
    """Stops the engine."""


def _no_local_constants() -> Constants:
    """Hypothesis would harvest constants from the modules that are loaded, which differ between runtimes."""
    return Constants()


def set_defaults() -> None:
    """For a property that a test runs by itself. Explaining a failure traces it, which hangs Pyodide."""
    settings.register_profile("judge", phases=[phase for phase in Phase if phase is not Phase.explain])
    settings.load_profile("judge")


class Property:
    def __init__(self, wrapped: Any, seed: str) -> None:
        self.body: Callable[..., Any] = wrapped.hypothesis.inner_test
        self.choices: Choices | None = None
        """The choices behind the example that ran last. None for an explicit one."""
        self._wrapped = wrapped
        self._strategies = wrapped.hypothesis._given_kwargs
        self._seed = seed
        self._recording: bytes | None = None
        self._unused: list[Any] = []
        """The recording, read ahead of the run. A forked judge, or a rewound one, finds it unused again."""
        self._singles: dict[int, bytes] = {}
        """Recorded examples that have been run alone, each of which is quick to read again."""
        chosen = getattr(wrapped, "_hypothesis_internal_settings_applied", False)
        self._settings = settings(
            max_examples=wrapped._hypothesis_internal_use_settings.max_examples if chosen else EXAMPLES,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )

    def record(self) -> str | None:
        """Draw the examples, as text for `restore`. None if they are not plain data, and so run live."""
        drawn = []

        def keep(data: ConjectureData, example: Example) -> None:
            encode(example)
            drawn.append((sort_key(data.nodes), choices_to_bytes(data.choices), example))

        try:
            self._engine(keep).run()
            drawn.sort(key=lambda entry: entry[0])
            return base64.b64encode(encode(*(entry[1:] for entry in drawn))).decode()
        except codec.Unsendable:
            return None

    def restore(self, recording: str | None) -> None:
        self._recording = base64.b64decode(recording) if recording else None
        self._unused = self._recorded()

    def run(self, check: Callable[[Example], None]) -> None:
        """Check every example. The first failure is raised as it is."""
        accepted = 0

        def check_drawn(data: ConjectureData, example: Example) -> None:
            nonlocal accepted
            try:
                check(example)
            finally:
                self.choices = data.choices
            accepted += 1

        with BuildContext(ConjectureData.for_choices([]), wrapped_test=self._wrapped):
            recorded, self._unused = self._unused or self._recorded(), []
            for choices, example in [*((None, example) for example in self._explicit()), *recorded]:
                try:
                    check(example)
                    accepted += 1
                except UnsatisfiedAssumption:
                    pass
                except BaseException:
                    self.choices = None if choices is None else choices_from_bytes(choices)
                    raise
        if self._recording is None:
            self._engine(check_drawn).run()
        if not accepted:
            raise ValueError("no example met the property's assumptions")

    def run_one(self, number: int, check: Callable[[Example], None]) -> None:
        """Check the example that `run` checks in this place, counting from 1. Live ones are all checked."""
        explicit = self._explicit()
        if number <= len(explicit):
            example = explicit[number - 1]
        elif self._recording is None:
            return self.run(check)
        else:
            if number not in self._singles:
                self._singles[number] = encode(self._recorded()[number - 1 - len(explicit)][1])
            (example,) = decode(self._singles[number])
        with BuildContext(ConjectureData.for_choices([]), wrapped_test=self._wrapped):
            check(example)

    def shrink(self, fails: Callable[[Example], bool | None], keep: Callable[[], None]) -> None:
        """Look for a smaller example than the last one run.

        `fails` says whether an example fails, or None to give up. `keep` is called straight after each
        failure that is the smallest so far.
        """
        steps = 0
        smallest: Any = None

        def attempt(data: ConjectureData, example: Example) -> None:
            nonlocal steps, smallest
            steps += 1
            failed = fails(example) if steps <= SHRINK_STEPS else None
            if failed is None:
                raise _Enough
            if failed:
                if smallest is None or sort_key(data.nodes) < smallest:
                    smallest = sort_key(data.nodes)
                    keep()
            else:
                data.mark_invalid()

        if self.choices is None:
            return
        engine = self._engine(attempt)
        with suppress(_Enough):
            start = engine.cached_test_function(self.choices)
            if isinstance(start, ConjectureResult) and start.status == Status.VALID:
                engine.new_shrinker(start, lambda result: result.status == Status.VALID).shrink()

    def _recorded(self) -> list[Any]:
        return decode(self._recording) if self._recording else []

    def _explicit(self) -> list[Example]:
        names = list(inspect.signature(self.body).parameters)
        return [
            example.kwargs or dict(zip(names[-len(example.args) :], example.args, strict=True))
            for example in reversed(getattr(self._wrapped, "hypothesis_explicit_examples", ()))
        ]

    def _engine(self, use: Callable[[ConjectureData, Example], None]) -> ConjectureRunner:
        def draw(data: ConjectureData) -> None:
            try:
                with BuildContext(data, wrapped_test=self._wrapped):
                    use(data, {name: data.draw(strategy) for name, strategy in self._strategies.items()})
            except UnsatisfiedAssumption:
                data.mark_invalid()

        providers._get_local_constants = _no_local_constants
        return ConjectureRunner(draw, settings=self._settings, random=Random(self._seed))
