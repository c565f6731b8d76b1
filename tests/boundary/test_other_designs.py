"""A submission need not be built as the reference is. Its tests still end as they do on the real module."""

import pytest

from tests.boundary.suites import Suite, assert_agrees, explain

SUITE = Suite(
    "evens",
    cases="""
def test_equal(solution):
    assert solution.evens([1, 2, 4]) == [2, 4]

def test_unequal(solution):
    assert solution.evens([1, 2, 4]) != [1, 2, 4]

def test_truth(solution):
    assert not solution.evens([1])

def test_items(solution):
    assert list(solution.evens([2, 3])) == [2]
    assert 2 in solution.evens([2])

def test_kind(solution):
    assert solution.kind(2) == solution.EVEN != solution.kind(3)
""",
    reference="""
EVEN, ODD = 0, 1
def evens(items): return [item for item in items if item % 2 == 0]
def kind(n): return ODD if n % 2 else EVEN
""",
)
ROW = "class Row(list): pass\n"
DESIGNS = {
    "subclass": f"{ROW}def evens(items): return Row(item for item in items if item % 2 == 0)",
    "wrong_subclass": f"{ROW}def evens(items): return Row(items)",
    "enum": "import enum\nEVEN, ODD = enum.Enum('Kind', 'EVEN ODD')",
    "int_enum": "import enum\nEVEN, ODD = enum.IntEnum('Kind', 'EVEN ODD')",
    "sentinels": "EVEN, ODD = object(), object()",
    "one_sentinel": "EVEN = ODD = object()",
}


@pytest.mark.parametrize("design", DESIGNS)
def test_it_agrees_with_the_real_module(grade, oracle, design):
    code = f"{SUITE.reference}{DESIGNS[design]}\n"
    assert_agrees(grade(SUITE, code), oracle(SUITE, code))


HOLDING = Suite(
    "holding",
    cases="""
def test_a_model_beside_the_stack(solution):
    model = [1]
    stack = solution.Stack(model)
    model.append(2)
    stack.push(2)
    assert stack.read() == model

def test_the_stack_before_its_model(solution):
    model = [1]
    stack = solution.Stack(model)
    stack.push(2)
    model.append(2)
    assert stack.read() == model

def test_its_own_list_as_an_argument(solution):
    stack = solution.Stack([1])
    stack.extend(stack.items)
    assert stack.read() == [1, 1]

def test_a_generator_behind_a_reference(solution):
    class Env:
        rng = np.random.default_rng(0)

    agent = solution.Agent(Env())
    assert agent.act() != agent.act()

def test_a_long_integer(solution):
    assert solution.power(10_000) == 7**10_000
""",
    reference="""
class Stack:
    def __init__(self, items): self.items = list(items)
    def push(self, item): self.items = [*self.items, item]
    def extend(self, more): self.items = self.items + more
    def read(self): return list(self.items)

class Agent:
    def __init__(self, env): self.env = env
    def act(self): return self.env.rng.random()

def power(n): return 7**n
""",
)
IN_PLACE = """
import sys
sys.set_int_max_str_digits(0)

class Stack(Stack):
    def __init__(self, items): self.items = items
    def push(self, item): self.items.append(item)
    def extend(self, more): self.items += more
"""


def test_code_that_keeps_and_changes_its_argument_later_passes(grade):
    report = grade(HOLDING, HOLDING.reference + IN_PLACE)
    assert report.verdict == "passed", explain(report)
