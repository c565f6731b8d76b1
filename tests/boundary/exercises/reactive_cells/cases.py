import unittest
from functools import partial


class CellsTest(unittest.TestCase):
    def setUp(self):
        self.cell, self.seen = self.solution.Input(1), []
        self.formula = self.solution.Formula([self.cell, self.solution.Input(5)], lambda values: max(values))

    def note(self, tag, value):
        self.seen.append((tag, value))

    def test_follows_its_inputs(self):
        self.cell.value = 8
        self.assertEqual(self.formula.value, 8)

    def test_tells_only_of_changes(self):
        self.formula.watch(self.seen.append)
        for value in (2, 7, 7):
            self.cell.value = value
        self.assertEqual(self.seen, [7])

    def test_unwatch(self):
        first, second = partial(self.note, "first"), partial(self.note, "second")
        self.formula.watch(first)
        self.formula.watch(second)
        self.formula.unwatch(first)
        self.cell.value = 9
        self.assertEqual(self.seen, [("second", 9)])

    def test_unwatch_a_bound_method(self):
        self.formula.watch(self.seen.append)
        self.formula.unwatch(self.seen.append)
        self.cell.value = 9
        self.assertEqual(self.seen, [])
