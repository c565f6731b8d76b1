class Empty(Exception):
    pass


class Stack:
    def __init__(self, *items):
        self.items = list(items)

    def __eq__(self, other):
        return self.items == other.items

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)

    def pop(self):
        if not self.items:
            raise Empty("nothing to pop")
        return self.items.pop()


def third(x):
    return x / 3
