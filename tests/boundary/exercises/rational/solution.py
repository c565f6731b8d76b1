from math import gcd


class Rational:
    def __init__(self, top, bottom):
        if bottom == 0:
            raise ZeroDivisionError("the denominator is zero")
        common = gcd(top, bottom) * (-1 if bottom < 0 else 1)
        self.top, self.bottom = top // common, bottom // common

    def __eq__(self, other):
        return (self.top, self.bottom) == (other.top, other.bottom)

    def __add__(self, other):
        return Rational(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __truediv__(self, other):
        return Rational(self.top * other.bottom, self.bottom * other.top)

    def __abs__(self):
        return Rational(abs(self.top), self.bottom)

    def __pow__(self, n):
        return Rational(self.top**n, self.bottom**n)

    def __rpow__(self, base):
        return base ** (self.top / self.bottom)
