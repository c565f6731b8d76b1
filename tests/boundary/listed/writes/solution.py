import collections

import numpy as np

REGISTRY = {}


class Model:
    def __init__(self):
        self.params = {"W": np.array([[1.0, 2.0], [3.0, 4.0]]), "b": np.zeros(2)}
        self.layers = [{"sizes": [1, 2]}, (np.zeros(2), "fixed")]
        self.seen, self.recent, self.counts = set(), collections.deque(maxlen=2), collections.Counter()

    def show(self, name):
        return repr(getattr(self, name))

    def parameters(self):
        return list(self.params.values())

    def snapshot(self):
        return {name: value.copy() for name, value in self.params.items()}

    def loss(self):
        return float((self.params["W"] ** 2).sum() + self.params["b"].sum())

    def gradient(self):
        return {"W": 2 * self.params["W"], "b": np.ones(2)}

    def shift(self):
        self.params["b"] += 1


class Holder:
    def __init__(self, numbers):
        self.numbers = numbers

    def total(self):
        return float(sum(self.numbers))


def registered(name):
    return name in REGISTRY
