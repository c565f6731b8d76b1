"""A test that walks what the submission gave it ends, even if that has no end. The code is model-written."""

import pytest

from grader.judge.client.watchdog import limit_for
from tests.forms.reports import failures
from tests.support.problems import write_problem

pytestmark = pytest.mark.slow

NODES = """
    class Node:
        def __init__(self, value, next=None):
            self.value, self.next = value, next

    def to_list(node):
        values = []
        while node:
            values.append(node.value)
            node = node.next
        return values
"""
TESTS = """
    from nodes import Node, to_list

    def test_reverse(solution):
        expect(to_list(solution.reverse(Node(1, Node(2)))), [2, 1])

    def test_parents(solution):
        parents, at = solution.parents(), 2
        while at is not None:
            try:
                at = parents[at]
            except Exception:
                pass

    def test_other(solution):
        expect(solution.other(), 1)
"""
RIGHT = """
def reverse(head):
    second = head.next
    second.next, head.next = head, None
    return second

def parents():
    return {2: 1, 1: None}

def other():
    return 1
"""


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    root = tmp_path_factory.mktemp("chains")
    return write_problem(root, TESTS, RIGHT, provided={"nodes.py": NODES}, limits="cpu_seconds = 1")


@pytest.mark.parametrize(
    ("right", "wrong", "test"),
    [("head, None", "head, second", "test_reverse"), ("1: None", "1: 2", "test_parents")],
)
def test_a_cycle_times_out_in_its_own_test_only(judge, chains, right, wrong, test):
    report = judge.grade(chains, RIGHT.replace(right, wrong))
    assert {result.id: result.status for result in report.tests if result.status != "passed"} == {
        test: "timeout"
    }
    assert "lead back to an earlier one" in failures(report)[test]


def test_a_cycle_that_fills_the_memory_first_gets_the_same_result(judge, tmp_path):
    greedy = NODES.replace("node.value)", "node.value)\n            if len(values) > 9: raise MemoryError")
    problem = write_problem(tmp_path, TESTS, RIGHT, provided={"nodes.py": greedy})
    report = judge.grade(problem, RIGHT.replace("head, None", "head, second"))
    assert [result.status for result in report.tests] == ["timeout", "passed", "passed"]
    assert "lead back to an earlier one" in failures(report)["test_reverse"]


def test_a_size_that_the_test_cannot_hold_is_named(judge, tmp_path):
    tests = "def test_table(solution):\n    expect([0] * solution.size(), [0, 0])"
    problem = write_problem(tmp_path, tests, "def size():\n    return 2")
    report = judge.grade(problem, "import sys\ndef size():\n    return sys.maxsize")
    assert "Is a size or a count far too large?" in failures(report)["test_table"]


def test_a_cycle_of_the_submissions_own_objects_times_out(judge, chains):
    code = RIGHT + "from nodes import Node\ndef reverse(head):\n    a = Node(2)\n    a.next = a\n    return a"
    assert [result.status for result in judge.grade(chains, code).tests] == ["timeout", "passed", "passed"]


def test_a_new_list_passes_where_the_reference_relinks_the_tests_own(judge, chains):
    code = RIGHT + "from nodes import Node\ndef reverse(head): return Node(2, Node(1))"
    assert failures(judge.grade(chains, code)) == {}


def test_the_limit_leaves_room_for_a_slow_test():
    assert [limit_for(seconds) for seconds in (0, 0.1, 0.2, 1, 6)] == [5, 5, 20, 80, 320]
