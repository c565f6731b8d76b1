"""Lists the small edits that might repair a submission, each with a cost that says how unlikely it is."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from grader.judge.find_line.budget import Budget
from grader.judge.find_line.edits.calls import call_edits
from grader.judge.find_line.edits.clues import Clues
from grader.judge.find_line.edits.constants import constant_edits
from grader.judge.find_line.edits.expressions import expression_edits
from grader.judge.find_line.edits.insertions import insertions
from grader.judge.find_line.edits.names import expressions_from_elsewhere, name_edits
from grader.judge.find_line.edits.place import Place, places_in
from grader.judge.find_line.edits.statements import statement_edits
from grader.judge.find_line.edits.wrappers import wrappers
from grader.judge.find_line.program import Edit

_MOST_PLACES = 8
_MOST_PAIRED = 60
_PAIR = 4
"""What it adds to their costs that two faults spoil the same example."""
_OF_EXPRESSIONS = (
    expression_edits,
    constant_edits,
    name_edits,
    expressions_from_elsewhere,
    call_edits,
    wrappers,
)


def edits_of(
    tree: ast.Module, kinds: dict[ast.AST, set[str]], clues: Clues, budget: Budget
) -> Iterator[Edit]:
    """`kinds` has the nodes that failing examples ran. Only the functions that hold some are edited."""
    alike: dict[object, list[tuple[Place, Edit]]] = defaultdict(list)
    likely = []
    for place in places_in(tree, kinds, clues):
        budget.check()
        makers = (statement_edits, insertions) if isinstance(place.node, ast.stmt) else _OF_EXPRESSIONS
        for edit in (edit for maker in makers for edit in maker(place)):
            yield edit
            if edit.pattern:
                alike[edit.pattern].append((place, edit))
            # An edit that moves statements would move the other's place too.
            if edit.cost <= 2 and place.statement in kinds and not isinstance(edit.changes[0].key, slice):
                likely.append(edit)
    for group in alike.values():
        if len(group) > 1:
            yield from _at_several_places(group)
    for first, second in combinations(sorted(likely, key=lambda edit: edit.cost)[:_MOST_PAIRED], 2):
        yield _together([first, second], 0)._replace(cost=_PAIR + first.cost + second.cost, is_pair=True)


def _at_several_places(group: list[tuple[Place, Edit]]) -> Iterator[Edit]:
    """The same edit throughout a statement, a function or the file, or at two of a few places."""
    parts: dict[object, list[Edit]] = defaultdict(list)
    for place, edit in group:
        for region in (place.statement, place.scope, None):
            parts[region].append(edit)
    for edits in parts.values():
        if 1 < len(edits) <= _MOST_PLACES:
            yield _together(edits, 1.5)
    if 2 < len(group) <= 4:
        yield from (_together([*pair], 2.5) for pair in combinations(parts[None], 2))


def _together(edits: list[Edit], extra: float) -> Edit:
    return Edit(
        sum(edit.cost for edit in edits) / len(edits) + extra,
        tuple(dict.fromkeys(line for edit in edits for line in edit.lines)),
        tuple(change for edit in edits for change in edit.changes),
        tuple(statement for edit in edits for statement in edit.statements),
    )
