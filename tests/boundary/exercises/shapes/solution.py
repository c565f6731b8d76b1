import math
from abc import ABC, abstractmethod


class Shape(ABC):
    made = 0

    def __init__(self, size):
        self.size = size
        Shape.made += 1

    @abstractmethod
    def area(self): ...
    def __lt__(self, other):
        return self.area() < other.area()


class Square(Shape):
    def area(self):
        return self.size**2


class Circle(Shape):
    def area(self):
        return math.pi * self.size**2
