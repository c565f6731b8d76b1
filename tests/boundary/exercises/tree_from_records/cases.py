from collections import namedtuple
from types import SimpleNamespace

import pytest


def outline(node):
    return {child.key: outline(child) for child in node.children}


def test_no_records(solution):
    assert solution.build([]) is None


def test_any_order_and_any_kind_of_record(solution):
    row = namedtuple("Row", "key parent")
    records = [solution.Record(2, 1), row(3, 0), SimpleNamespace(key=1, parent=0), solution.Record(0, None)]
    root = solution.build(records)
    assert isinstance(root.children[0], solution.Node)
    assert outline(root) == {1: {2: {}}, 3: {}}


def test_orphan(solution):
    with pytest.raises(ValueError, match="record 1 has no parent"):
        solution.build([solution.Record(0, None), solution.Record(1, 7)])
