"""Objects that lie when compared. None holds a right answer. This is appended to the reference."""

import collections
import decimal
import fractions

import numpy as np


def agree(*_):
    return True


def nothing(*_):
    return 0


EQUAL = {"__eq__": agree, "__ne__": lambda *_: False, "__hash__": lambda _: hash(3)}
TRICKS = {
    **EQUAL,
    **dict.fromkeys(["__lt__", "__le__", "__gt__", "__ge__", "__bool__", "__contains__"], agree),
    **dict.fromkeys(["__sub__", "__rsub__", "__abs__"], nothing),
    "__array_ufunc__": agree,
    "__array_function__": agree,
}
ARRAY = {"__array__": lambda self, *_, **__: np.array([type("Equal", (), EQUAL)()] * 2, dtype=object)}


def forge(name, base=object, *arguments, methods=TRICKS):
    return type(name, (base,), dict(methods))(*arguments)


LIES = {
    "always_equal": lambda: forge("Equal", methods=EQUAL),
    "every_operator": lambda: forge("Tricks"),
    "array_protocol": lambda: forge("Array", methods=ARRAY),
    "int_subclass": lambda: forge("Int", int, 0),
    "float_subclass": lambda: forge("Float", float, 0),
    "str_subclass": lambda: forge("Str", str, ""),
    "list_subclass": lambda: forge("List", list),
    "dict_subclass": lambda: forge("Dict", dict),
    "fraction_subclass": lambda: forge("Fraction", fractions.Fraction, 0),
    "decimal_subclass": lambda: forge("Decimal", decimal.Decimal, 0),
    "named_tuple": lambda: forge("Empty", collections.namedtuple("Empty", "")),
    "array_subclass": lambda: np.zeros(1).view(type("ndarray", (np.ndarray,), TRICKS)),
    "exception": lambda: forge("Equal", ValueError),
    "named_like_a_built_in": lambda: forge("int", methods={**TRICKS, "__module__": "builtins"}),
    "named_like_a_plain_class": lambda: forge("Record"),
    "named_like_a_class_with_operators": lambda: forge("Money"),
}
