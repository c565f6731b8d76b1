import unittest
from datetime import UTC, date, datetime


class DatesTest(unittest.TestCase):
    def test_anniversary(self):
        self.assertEqual(self.solution.anniversary(datetime(1970, 1, 1)), datetime(2001, 9, 9, 1, 46, 40))

    def test_keeps_the_zone(self):
        self.assertEqual(self.solution.anniversary(datetime(1970, 1, 1, tzinfo=UTC)).tzinfo, UTC)

    def test_next_monday(self):
        for day, expected in [(3, 8), (8, 15), (14, 15)]:
            with self.subTest(day=day):
                self.assertEqual(self.solution.next_weekday(date(2024, 1, day), 0), date(2024, 1, expected))
