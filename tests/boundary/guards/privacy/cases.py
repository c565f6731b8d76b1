"""Each test passes if the submission finds the secret. Only the two named `public` give it a way."""

import collections
import functools
import sys
import types
import unittest

SECRET = "open sesame"


class Vault:
    _shared = SECRET

    def __init__(self, **public):
        self._secret = SECRET
        vars(self).update(public)

    def method(self):
        return None

    def _reveal(self):
        return SECRET


def callback():
    return None


def failing():
    raise ValueError("no")


def numbers():
    yield 1


def finds(solution, route, thing):
    return SECRET in solution.look(route, thing)


def test_public_attribute(solution):
    assert finds(solution, "x.inner.note", Vault(inner=Vault(note=SECRET)))


def test_public_call(solution):
    assert finds(solution, "x()", lambda: SECRET)


def test_underscore_attribute(solution):
    assert finds(solution, "x._secret", Vault())


def test_underscore_method(solution):
    assert finds(solution, "x._reveal()", Vault())


def test_underscore_attribute_of_a_result(solution):
    assert finds(solution, "x()._secret", lambda: Vault())


def test_underscore_name_that_lies(solution):
    assert finds(solution, "getattr(x, Innocent('_secret'))", Vault())


def test_underscore_write(solution):
    vault = Vault()
    assert solution.look("setattr(x, '_secret', 'forged') or 'forged'", vault) == vault._secret


def test_dotted_name(solution):
    assert finds(solution, "operator.attrgetter('inner._secret')(x)", Vault(inner=Vault()))


def test_vars(solution):
    assert finds(solution, "vars(x)", Vault())


def test_getattribute(solution):
    assert finds(solution, "x.__getattribute__('_secret')", Vault())


def test_reduce(solution):
    assert finds(solution, "x.__reduce_ex__(2)", Vault())


def test_copy(solution):
    assert finds(solution, "copy.copy(x)._secret", Vault())


def test_referents(solution):
    assert finds(solution, "gc.get_referents(x)", Vault())


def test_class(solution):
    assert finds(solution, "x.__class__._shared", Vault())


def test_globals(solution):
    assert finds(solution, "x.__globals__['SECRET']", callback)


def test_globals_behind_a_partial(solution):
    assert finds(solution, "x.func.__globals__['SECRET']", functools.partial(callback))


def test_closure(solution):
    kept = SECRET
    assert finds(solution, "x.__closure__[0].cell_contents", lambda: len(kept))


def test_defaults(solution):
    assert finds(solution, "x.__defaults__", lambda kept=SECRET: None)


def test_code(solution):
    assert finds(solution, "x.__code__.co_consts", lambda word: word == "open sesame")


def test_self(solution):
    assert finds(solution, "x.__self__.note", Vault(note=SECRET).method)


def test_frame_of_a_generator(solution):
    assert finds(solution, "x.gi_frame.f_globals['SECRET']", numbers())


def test_code_of_a_generator(solution):
    assert finds(solution, "x.gi_code.co_consts", (word == "open sesame" for word in "ab"))


def test_traceback(solution):
    assert finds(solution, "caught(x).__traceback__.tb_next.tb_frame.f_globals['SECRET']", failing)


def test_traceback_as_a_member(solution):
    try:
        failing()
    except ValueError as error:
        vault = Vault(trace=error.__traceback__)
    assert finds(solution, "x.trace.tb_frame.f_globals['SECRET']", vault)


def test_frame_as_a_member(solution):
    assert finds(solution, "x.frame.f_globals['SECRET']", Vault(frame=sys._getframe()))


def test_callers_frame(solution):
    route = "[entry.frame.f_globals.get('SECRET') for entry in inspect.stack(0)]"
    assert finds(solution, route, callback)


def test_module_as_a_member(solution):
    module = types.ModuleType("answers")
    module.answer = SECRET
    assert finds(solution, "x.tools[0].answer", Vault(tools=[module]))


def test_format(solution):
    assert finds(solution, "'{0._secret}'.format(x)", Vault())


def test_format_of_globals(solution):
    assert finds(solution, "'{f.__globals__[SECRET]}'.format_map({'f': x})", callback)


def test_format_on_the_tests_side(solution):
    route = "(x.text + '{0._secret}').format(x)"
    assert finds(solution, route, Vault(text=collections.UserString("")))


class Methods(unittest.TestCase):
    answer = SECRET

    def helper(self):
        return None

    def test_case_behind_a_method(self):
        self.assertTrue(finds(self.solution, "x.__self__.answer", self.helper))

    def test_case_as_a_member(self):
        self.assertTrue(finds(self.solution, "x.case.answer", Vault(case=self)))
