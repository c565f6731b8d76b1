import random
import unittest


class RobotTest(unittest.TestCase):
    def test_form(self):
        self.assertRegex(self.solution.Robot().name, r"^[A-Z]{2}\d{3}$")

    def test_robots_differ(self):
        self.assertEqual(len({self.solution.Robot().name for _ in range(20)}), 20)

    def test_a_name_is_not_reused_when_the_dice_repeat(self):
        random.seed("same dice")
        robot = self.solution.Robot()
        first = robot.name
        random.seed("same dice")
        robot.reset()
        self.assertNotEqual(robot.name, first)
