import threading


class Account:
    def __init__(self):
        self._lock, self._balance, self._open = threading.Lock(), 0, True

    @property
    def balance(self):
        return self._balance

    def change(self, amount):
        with self._lock:
            if not self._open:
                raise ValueError("the account is closed")
            if self._balance + amount < 0:
                raise ValueError("not enough money")
            self._balance += amount

    def close(self):
        self._open = False
