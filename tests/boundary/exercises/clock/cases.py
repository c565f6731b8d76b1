import unittest


class ClockTest(unittest.TestCase):
    def test_text(self):
        self.assertEqual(str(self.solution.Clock(31, -7)), "06:53")
        self.assertEqual(repr(self.solution.Clock(6, 5)), "Clock(6, 5)")

    def test_arithmetic_wraps(self):
        self.assertEqual(str(self.solution.Clock(23, 50) + 25), "00:15")
        self.assertEqual(str(self.solution.Clock(0, 10) - 25), "23:45")

    def test_a_day_later_is_equal(self):
        self.assertEqual(self.solution.Clock(4, 9), self.solution.Clock(28, 9))

    def test_an_hour_later_is_not(self):
        self.assertNotEqual(self.solution.Clock(4, 9), self.solution.Clock(5, 9))
