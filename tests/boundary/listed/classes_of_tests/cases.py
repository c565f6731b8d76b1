"""Tests written as classes, for unittest and for pytest."""

import unittest

import pytest

EVENTS = []


class Assertions(unittest.TestCase):
    def setUp(self):
        self.stack = self.solution.Stack(1, 2)

    def test_equality(self):
        self.assertEqual(self.stack, self.solution.Stack(1, 2))
        self.assertNotEqual(self.stack, self.solution.Stack(2, 1))
        self.assertAlmostEqual(self.solution.third(1), 0.3333333333)

    def test_membership_and_truth(self):
        self.assertIn(2, self.stack)
        self.assertCountEqual(self.stack, [2, 1])
        self.assertTrue(self.stack)
        self.assertFalse(self.solution.Stack())
        self.assertIsInstance(self.stack, self.solution.Stack)

    def test_raises(self):
        self.assertRaises(self.solution.Empty, self.solution.Stack().pop)
        with self.assertRaisesRegex(self.solution.Empty, "nothing") as caught:
            self.solution.Stack().pop()
        self.assertEqual(caught.exception.args, ("nothing to pop",))

    def test_subtests(self):
        for expected in (2, 1):
            with self.subTest(expected=expected):
                self.assertEqual(self.stack.pop(), expected)
        self.assertEqual(len(self.stack), 0)

    @unittest.skip("an extra for the keen")
    def test_left_out(self):
        self.fail("must not run")


class Hooks(unittest.TestCase):
    """Either test may run first, so each checks what the other has left behind, if it has run."""

    @classmethod
    def setUpClass(cls):
        EVENTS[:] = ["class"]

    def setUp(self):
        EVENTS.append("set up")
        self.addCleanup(EVENTS.append, "clean up")

    def tearDown(self):
        EVENTS.append(f"tear down {self.solution.third(3)}")

    def check(self):
        earlier = ["set up", "test", "tear down 1.0", "clean up"] * EVENTS.count("test")
        self.assertEqual(EVENTS, ["class", *earlier, "set up"])
        EVENTS.append("test")

    def test_hooks_once(self):
        self.check()

    def test_hooks_twice(self):
        self.check()


class WithFixture(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def bind(self, solution):
        self.third = solution.third

    def test_autouse_fixture(self):
        self.assertEqual(self.third(6), 2)


class TestPlainClass:
    def test_method(self, solution):
        assert solution.third(9) == 3
