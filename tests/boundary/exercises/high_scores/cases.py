import unittest


class ScoresTest(unittest.TestCase):
    def test_podium(self):
        self.assertListEqual(self.solution.Scores([5, 9, 1, 9]).podium(), [9, 9, 5])

    def test_the_podium_leaves_the_order_alone(self):
        table = self.solution.Scores([5, 1, 9])
        table.podium()
        self.assertEqual(table.latest(), 9)

    def test_a_score_added_from_outside(self):
        table = self.solution.Scores()
        table.scores.append(4)
        table.scores += [6]
        self.assertEqual(table.podium(), [6, 4])
