class Bag:
    def __init__(self, items=()):
        self._items = list(dict.fromkeys(items))

    def __contains__(self, item):
        return item in self._items

    def __bool__(self):
        return bool(self._items)

    def __le__(self, other):
        return all(item in other for item in self._items)

    def __eq__(self, other):
        return self <= other and other <= self

    def __or__(self, other):
        return Bag(self._items + other._items)

    def __sub__(self, other):
        return Bag(item for item in self._items if item not in other)
