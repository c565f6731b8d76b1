"""A provided class is the same class on both sides of the boundary."""

import pytest

from tests.forms.reports import failures
from tests.support.problems import write_problem

CARDS = """
    import abc
    import enum
    from collections import namedtuple
    from dataclasses import dataclass, field
    from functools import cached_property
    from typing import NamedTuple

    class Suit(enum.Enum):
        HEARTS = "h"
        SPADES = ("s", object())

    class Rank(enum.IntEnum):
        TWO = 2
        ACE = 14

    class Mark(enum.Flag):
        BENT = 1
        TORN = 2

    class Card(NamedTuple):
        rank: Rank
        suit: Suit

    Trick = namedtuple("Round", "cards winner")

    @dataclass(frozen=True, order=True)
    class Hand:
        points: int
        cards: list = field(default_factory=list, compare=False)

        def __post_init__(self):
            object.__setattr__(self, "double", 2 * self.points)

        @cached_property
        def size(self):
            return len(self.cards)

        def is_bust(self):
            return self.points > 21

    @dataclass(frozen=True)
    class Sealed:
        _secret: int

    @dataclass
    class Node:
        value: int
        next: "Node | None" = None

    @dataclass(slots=True)
    class Chip:
        worth: int

    class Misdeal(ValueError):
        def __init__(self, seat):
            super().__init__(f"seat {seat}")
            self.seat = seat

    class Player:
        kind = "any"

        def __init_subclass__(cls):
            cls.is_registered = True

        def greet(self):
            return "hello"

    class Dealer(abc.ABC):
        class Mood(enum.Enum):
            CALM = 1

        @abc.abstractmethod
        def deal(self): ...
"""
RIGHT = """
import dataclasses
from cards import *

def same(value): return value
def describe(value): return type(value).__name__, value.__class__.__module__
def is_a(value, kind): return isinstance(value, kind)
def ace(): return Card(Rank.ACE, Suit.SPADES)
def is_ace(card): return type(card) is Card and card.rank is Rank.ACE and card.suit is Suit.SPADES
def trick(): return Trick([ace()], Mark.BENT | Mark.TORN)
def mood(): return Dealer.Mood.CALM
def best(hands): return max(hands)
def drawn(hand, card): return dataclasses.replace(hand, points=34, cards=[*hand.cards, card])
def total(hand): return hand.double + hand.size
def peek(sealed): return getattr(sealed, "_secret", None)
def chain(values): return Node(values[0], chain(values[1:])) if values else None
def as_dict(node): return dataclasses.asdict(node)
def chip(other): return Chip(other.worth + 1) if isinstance(other, Chip) else None

def reverse(node):
    done = None
    while isinstance(node, Node):
        node.next, done, node = done, node, node.next
    return done

class Revoke(Misdeal): pass
def cheat(seat): raise (Revoke if seat else Misdeal)(seat)

def caught(function):
    try:
        function()
    except Misdeal as error:
        return error.seat

class Bot(Player):
    kind = "bot"
    def greet(self): return "beep"

class Machine(Dealer):
    def deal(self): return ace()
"""
TESTS = """
    from cards import *

    ACE = Card(Rank.ACE, Suit.SPADES)

    def test_named_tuples(solution):
        assert type(solution.ace()) is Card and solution.ace() == ACE
        assert solution.is_ace(ACE)
        assert solution.Card is Card

    def test_a_named_tuple_under_another_name(solution):
        assert type(solution.trick()) is Trick

    def test_enums(solution):
        assert solution.ace().suit is Suit.SPADES
        assert solution.trick().winner is Mark.BENT | Mark.TORN
        assert solution.mood() is Dealer.Mood.CALM

    def test_frozen_dataclasses(solution):
        hands = [Hand(3), Hand(20, [ACE])]
        assert solution.best(hands) is hands[1]
        assert solution.total(hands[1]) == 41
        hand = solution.drawn(hands[1], ACE)
        assert type(hand) is Hand and hand == Hand(34) and hand.size == 2 and hand.is_bust()

    def test_private_fields_stay_private(solution):
        assert solution.peek(Sealed(7)) is None

    def test_an_object_that_can_change_is_shared(solution):
        first = Node(1, Node(2))
        assert solution.as_dict(first) == {"value": 1, "next": {"value": 2, "next": None}}
        assert solution.reverse(first) == Node(2, Node(1))
        assert first.next is None

    def test_the_submissions_object_equals_the_tests(solution):
        made = solution.chain([1, 2])
        assert isinstance(made, Node)
        assert made == Node(1, Node(2)) and Node(1, Node(2)) == made and made != Node(1)
        assert solution.chip(Chip(1)) == Chip(2)

    def test_classes(solution):
        assert solution.is_a(Node(1), Node) and not solution.is_a(Node(1), Chip)

    def test_exceptions(solution):
        for seat in (0, 1):
            with pytest.raises(Misdeal, match=f"seat {seat}") as raised:
                solution.cheat(seat)
            assert raised.value.seat == seat

        def misdeal():
            raise Misdeal(3)

        assert solution.caught(misdeal) == 3

    def test_subclasses(solution):
        assert issubclass(solution.Bot, Player) and not issubclass(solution.Bot, Dealer)
        assert isinstance(solution.Machine(), Dealer) and solution.Machine().deal() == ACE
        assert solution.Bot.kind == "bot" and solution.Bot.greet(None) == solution.Bot().greet() == "beep"

    def test_a_subclass_of_the_tests(solution):
        class Guest(Player): pass
        assert solution.is_a(Guest(), Player)
"""


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("cards"), TESTS, RIGHT, provided={"cards.py": CARDS})


def test_right_code_passes(judge, cards):
    assert failures(judge.grade(cards, RIGHT)) == {}


@pytest.mark.parametrize(
    ("wrong", "test"),
    [
        ("def chain(values): return Node(values[0])", "test_the_submissions_object_equals_the_tests"),
        (
            "Node.__eq__ = lambda *_: True\ndef chain(values): return Node(0)",
            "test_the_submissions_object_equals_the_tests",
        ),
        ("class Bot:\n    kind = 'bot'\n    def greet(self): return 'beep'", "test_subclasses"),
        ("def cheat(seat): raise ValueError(f'seat {seat}')", "test_exceptions"),
        ("def mood(): return 1", "test_enums"),
        (
            "def drawn(hand, card):\n    hand.cards.append(card)\n    return Hand(34, hand.cards)",
            "test_frozen_dataclasses",
        ),
        (
            "def drawn(hand, card):\n    made = Hand(0, [1, 2])\n"
            "    vars(made).update(__eq__=lambda _: True, is_bust=lambda: True)\n    return made",
            "test_frozen_dataclasses",
        ),
    ],
)
def test_wrong_code_fails(judge, cards, wrong, test):
    assert test in failures(judge.grade(cards, f"{RIGHT}\n{wrong}"))


def test_a_failure_shows_the_values_and_has_a_script(judge, cards):
    report = judge.grade(cards, f"{RIGHT}\ndef is_ace(card): return False")
    (detail,) = (test.detail for test in report.tests if test.detail)
    assert detail.call.startswith("is_ace(Card(")
    assert "cards.Card(cards.Rank.ACE, cards.Suit.SPADES)" in detail.script


def test_the_tests_need_not_import_the_module(judge, tmp_path):
    tests = """
        def test_it(solution):
            card = solution.ace()
            assert (card.rank, card.suit.name, solution.Hand(3).double) == (14, "SPADES", 6)
            assert solution.is_ace(card)
    """
    problem = write_problem(tmp_path, tests, RIGHT, provided={"cards.py": CARDS})
    assert failures(judge.grade(problem, RIGHT)) == {}


ACCOUNTS = """
    class Account:
        def __init__(self, balance, pin=1234):
            self._balance, self.__rate, self._pin = balance, 2, pin

        def __lt__(self, other):
            return self._balance * self.__rate < other._balance * other.__rate

        def pay(self, other, amount):
            self._balance -= amount
            other._balance += amount

        def balance(self):
            return self._balance
"""
BANK = """
from accounts import Account

def top_up(account):
    bank = Account(100)
    if not bank < account:
        bank.pay(account, 5)
"""


def test_provided_code_reaches_the_private_attributes_that_it_uses_and_no_others(judge, tmp_path):
    tests = """
        from accounts import Account

        def test_top_up(solution):
            solution.top_up(account := Account(1))
            expect(account.balance(), 6)
    """
    problem = write_problem(tmp_path, tests, BANK, provided={"accounts.py": ACCOUNTS})
    assert failures(judge.grade(problem, BANK)) == {}
    for use in ("account._pin", "account._Account__rate = 0", "account._pin = 0"):
        assert list(failures(judge.grade(problem, f"{BANK}    {use}\n"))) == ["test_top_up"]
