import threading
import unittest
from decimal import Decimal


class AccountTest(unittest.TestCase):
    def setUp(self):
        self.account = self.solution.Account()

    def test_can_be_emptied(self):
        for amount in ("0.10", "0.20", "-0.30"):
            self.account.change(Decimal(amount))
        self.assertEqual(str(self.account.balance), "0.00")

    def test_closed(self):
        self.account.close()
        self.assertRaisesRegex(ValueError, "closed", self.account.change, 1)

    def test_balance_is_read_only(self):
        with self.assertRaises(AttributeError):
            self.account.balance = 100

    def test_from_threads(self):
        def pay():
            for _ in range(10):
                self.account.change(3)
                self.account.change(-1)

        threads = [threading.Thread(target=pay) for _ in range(5)]
        try:
            for thread in threads:
                thread.start()
        except RuntimeError:  # Python in a browser has no threads.
            for thread in threads:
                thread.run()
        else:
            for thread in threads:
                thread.join()
        self.assertEqual(self.account.balance, 100)
