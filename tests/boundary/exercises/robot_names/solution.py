import random
import string

TAKEN = set()


class Robot:
    def __init__(self):
        self.reset()

    def reset(self):
        while True:
            self.name = "".join(
                random.choices(string.ascii_uppercase, k=2) + random.choices(string.digits, k=3)
            )
            if self.name not in TAKEN:
                break
        TAKEN.add(self.name)
