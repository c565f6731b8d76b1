import math


class Shape:
    def describe(self):
        return f"area {self.area()}"


def floor(x):
    return math.floor(x)


def kind(value):
    return type(value).__name__


def file_name(path):
    return path.name


def size(*parts):
    return sum(len(part) for part in parts)


def call(function):
    return function() is not None
