"""Chooses the earlier steps that a script repeats."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from grader.judge.repro.steps import Ref, Step

_WINDOWS = (1, 8, 64)


def selections(
    shown: list[Step], example: list[Step], earlier: Callable[[], list[Step]], *, keeps_state: bool
) -> Iterator[list[Step]]:
    """The lists of steps to try, best first. Each ends with the last of `shown`.

    Each holds every step on the objects involved, even if the wrong result would come without it: a script
    should give the expected result once the code is right. So should one for a module that `keeps_state`.
    `earlier` gives the steps before the example, which matter to a cache, a counter or a global generator.
    """
    example = example[: example.index(shown[-1]) + 1]
    # A function that returns nothing is called for its effect.
    needed = [*shown, *(step for step in example if step.target is None and step.result is None)]
    if keeps_state and len(example) <= _WINDOWS[-1]:
        yield example
    yield _connected(needed, example)
    yield example
    before = earlier()
    everything = before + example
    for size in _WINDOWS:
        if size < len(before):
            yield _connected(before[-size:] + example, everything)
            yield _connected(before[:size] + example, everything)
    yield everything


def _connected(seeds: Iterable[Step], steps: list[Step]) -> list[Step]:
    """The seeds, and the steps that share an object or a generator with them, directly or through others."""
    sharing: dict[Ref, list[Step]] = defaultdict(list)
    for step in steps:
        for ref in (*step.uses, *step.makes):
            sharing[ref].append(step)
    chosen = set(seeds)
    pending = list(chosen)
    while pending:
        step = pending.pop()
        for ref in (*step.uses, *step.makes):
            found = set(sharing.pop(ref, ())) - chosen
            chosen |= found
            pending += found
    return [step for step in steps if step in chosen]
