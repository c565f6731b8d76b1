"""Classes, attributes, identity, functions and generators."""

from collections.abc import Iterable, Iterator
from itertools import islice
from unittest import mock

import pytest


def test_identity(solution):
    dog = solution.Dog()
    assert dog.me() is dog
    assert solution.same({"pets": [dog]})["pets"][0] is dog
    assert solution.Dog() is not dog


def test_identity_inside_the_submission(solution):
    dog = solution.Dog()
    assert solution.identical(dog, dog) is True
    assert solution.identical(dog, solution.Dog()) is False


def test_identity_of_classes_and_functions(solution):
    assert solution.same(solution.Dog) is solution.Dog
    assert solution.same(solution.limit) is solution.limit


def test_short_lived_objects_are_not_confused(solution):
    assert [solution.Dog(str(n)).name for n in range(200)] == [str(n) for n in range(200)]


def test_isinstance(solution):
    assert isinstance(solution.Puppy(), solution.Animal)
    assert isinstance(solution.Dog(), (int, solution.Dog))
    assert not isinstance(solution.Dog(), solution.Puppy)
    assert not isinstance(3, solution.Dog)
    assert not isinstance(solution.Dog(), list)


def test_issubclass(solution):
    assert issubclass(solution.Puppy, solution.Animal)
    assert not issubclass(solution.Dog, solution.Puppy)
    assert not issubclass(int, solution.Dog)


def test_type(solution):
    assert type(solution.Puppy()) is solution.Puppy
    assert type(solution.Puppy()) is not type(solution.Dog())


def test_class_and_its_name(solution):
    assert solution.Dog().__class__ is solution.Dog
    assert (type(solution.Dog()).__name__, solution.Dog.__name__) == ("Dog", "Dog")


def test_a_class_is_a_type(solution):
    assert isinstance(solution.Dog, type)


def test_abstract_base_classes_of_the_standard_library(solution):
    assert isinstance(solution.Source(), Iterable)
    assert isinstance(solution.totals(), Iterator)
    assert not isinstance(solution.Dog(), Iterable)


def test_an_abstract_class_cannot_be_made(solution):
    with pytest.raises(TypeError):
        solution.Animal()


def test_attributes(solution):
    dog = solution.Dog()
    dog.name, dog.friend = "Fido", dog
    assert (dog.shout, dog.friend.name) == ("FIDO", "Fido")
    del dog.friend
    assert not hasattr(dog, "friend")


def test_the_submissions_private_attributes(solution):
    dog = solution.Dog()
    dog._age = 5
    assert (dog.age, dog._age) == (5, 5)


def test_missing_attributes(solution):
    assert getattr(solution, "absent", "default") == "default"
    with pytest.raises(AttributeError):
        solution.Dog().fly()


def test_computed_attributes(solution):
    assert solution.Anything().get_milk == "milk"


def test_properties(solution):
    dog = solution.Dog()
    dog.age = 4
    with pytest.raises(ValueError, match="negative age"):
        dog.age = -1
    with pytest.raises(AttributeError):
        dog.shout = "no"
    assert dog.age == 4


def test_class_attributes(solution, monkeypatch):
    monkeypatch.setattr(solution.Animal, "legs", 3)
    assert (solution.Dog.legs, solution.Dog().legs, solution.Dog.Collar().size) == (3, 3, 2)


def test_class_and_static_methods(solution):
    assert isinstance(solution.Puppy.stray(), solution.Puppy)
    assert solution.Dog().stray().name == "nobody"
    assert (solution.Dog.human_years(2), solution.Dog().human_years(3)) == (14, 21)


def test_bound_and_unbound_methods(solution):
    sound = solution.Dog().sound
    assert (sound(), solution.Dog.sound(solution.Puppy())) == ("woof", "woof")


def test_names_and_docstrings(solution):
    assert (solution.signature.__name__, solution.Dog.__doc__) == ("signature", "A dog.")
    assert solution.signature.__doc__ == "Gives back its arguments."


def test_dir(solution):
    assert {"Dog", "LIMIT"} <= set(dir(solution))
    assert {"sound", "name"} <= set(dir(solution.Dog()))


def test_enum_members(solution):
    red = solution.Colour.RED
    assert (red.name, red.value, str(red)) == ("RED", 1, "Colour.RED")
    assert red.other() is solution.Colour.GREEN
    assert red != solution.Colour.GREEN
    assert isinstance(red, solution.Colour)


def test_enum_class(solution):
    colour = solution.Colour
    assert colour(1) is colour["RED"]
    assert (list(colour), len(colour), colour.RED in colour) == ([colour.RED, colour.GREEN], 2, True)
    with pytest.raises(ValueError):
        colour(9)


def test_flags(solution):
    both = solution.Access.READ | solution.Access.WRITE
    assert solution.Access.READ in both
    assert not solution.Access.READ & solution.Access.WRITE


def test_dataclasses(solution):
    assert solution.Point(1) == solution.Point(x=1, y=0) < solution.Point(1, 2)
    assert repr(solution.Route([solution.Point(1)])) == "Route(stops=[Point(x=1, y=0)])"
    with pytest.raises(AttributeError):
        solution.Point(1).x = 2


def test_objects_as_keys_of_returned_data(solution):
    assert solution.same({solution.Point(1): "a"})[solution.Point(1)] == "a"
    assert solution.same({solution.Point(1), solution.Point(2)}) == {solution.Point(2), solution.Point(1)}


def test_arguments(solution):
    assert solution.signature(1) == (1, 2, (), 3, {})
    assert solution.signature(1, 4, 5, c=6, self=7, a=8) == (1, 4, (5,), 6, {"self": 7, "a": 8})
    with pytest.raises(TypeError):
        solution.signature()


def test_closures(solution):
    first, second = solution.counter(), solution.counter()
    assert [first(), first(by=5), second()] == [1, 6, 1]


def test_partial_and_cached_functions(solution):
    assert solution.power(3)(2) == 8
    solution.square.cache_clear()
    assert [solution.square(3), solution.square(3), solution.square.cache_info().hits] == [9, 9, 1]


def test_setting_a_global(solution, monkeypatch):
    monkeypatch.setattr(solution, "LIMIT", 10)
    assert solution.limit() == 10


def test_patching_a_function(solution):
    with mock.patch.object(solution, "limit", return_value=50) as limit:
        assert solution.twice_the_limit() == 100
    limit.assert_called_once_with()
    assert solution.twice_the_limit() == 6


def test_patching_a_method(solution):
    with mock.patch.object(solution.Dog, "sound", return_value="miaow"):
        assert solution.Puppy().sound() == "miaow"
    assert solution.Puppy().sound() == "woof"


def test_an_endless_generator_gives_one_item_at_a_time(solution):
    source = solution.Source()
    items = iter(source)
    assert source.made == 0
    assert list(islice(items, 3)) == [1, 2, 3]
    assert source.made == 3


def test_closing_a_generator(solution):
    source = solution.Source()
    items = iter(source)
    next(items)
    items.close()
    assert (source.closed, next(items, "end")) == (True, "end")


def test_send_throw_and_return(solution):
    totals = solution.totals()
    assert [next(totals), totals.send(2), totals.throw(ValueError()), totals.send(5)] == [0, 2, 0, 5]
    with pytest.raises(StopIteration) as stop:
        next(totals)
    assert stop.value.value == 5


def test_a_generator_raises_when_it_gets_there(solution):
    items = solution.breaks()
    assert next(items) == 1
    with pytest.raises(KeyError):
        next(items)


def test_an_iterator_is_used_up(solution):
    countdown = solution.Countdown(2)
    assert iter(countdown) is countdown
    assert (list(countdown), list(countdown)) == ([2, 1], [])
    with pytest.raises(StopIteration):
        countdown.__next__()


def test_the_standard_librarys_iterators(solution):
    mapped, zipped, items, count = solution.lazy()
    assert (list(mapped), dict(zipped), list(items), next(count)) == (["0", "1"], {"a": "b"}, [("k", 1)], 5)
