import math


class Complex:
    def __init__(self, real, imag=0):
        self.real, self.imag = real, imag

    def __eq__(self, other):
        return math.isclose(self.real, other.real) and math.isclose(self.imag, other.imag)

    def __add__(self, other):
        return Complex(self.real + other.real, self.imag + other.imag)

    __radd__ = __add__

    def __mul__(self, other):
        a, b, c, d = self.real, self.imag, other.real, other.imag
        return Complex(a * c - b * d, a * d + b * c)

    def __rsub__(self, other):
        return self * -1 + other

    def __abs__(self):
        return math.hypot(self.real, self.imag)
