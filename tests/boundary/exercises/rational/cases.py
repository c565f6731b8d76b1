import unittest


class RationalTest(unittest.TestCase):
    def setUp(self):
        self.R = self.solution.Rational

    def test_sum(self):
        self.assertEqual(self.R(1, 6) + self.R(1, 3), self.R(1, 2))

    def test_sign(self):
        self.assertEqual(self.R(2, 5) / self.R(-4, 5), self.R(-1, 2))
        self.assertEqual(abs(self.R(3, -7)), self.R(3, 7))

    def test_powers(self):
        self.assertEqual(self.R(2, 3) ** 3, self.R(8, 27))
        self.assertAlmostEqual(27 ** self.R(2, 3), 9.0, places=8)

    def test_division_by_zero(self):
        with self.assertRaises(ZeroDivisionError):
            self.R(1, 2) / self.R(0, 3)
