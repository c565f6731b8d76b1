"""How far a submission's objects are believed: as far as the reference's needed to be, and no further."""

import math
from collections.abc import Iterable
from enum import StrEnum

from grader.judge.spec import Profile


class Habit(StrEnum):
    """Things that some right code does, and with which wrong code could pass a test."""

    EQUALS_DATA = "says that it equals data"
    ORDERS_DATA = "is ordered against data"
    COMPUTES_WITH_DATA = "does arithmetic with data"
    SUPPRESSES = "suppresses an exception in __exit__"
    SUPPRESSES_ASSERTION = "suppresses an assertion"
    STOPS_ITERATION = "raises a StopIteration that the test does not see"
    THREADS = "the test calls from another thread"
    TEST_DRAWS = "the test uses a global random generator"
    REFERENCE_DRAWS = "the reference uses a global random generator"


class Trust:
    """With no profile it believes everything, and learns one."""

    def __init__(self, profile: Profile | None) -> None:
        self.learning = profile is None
        self.classes = set(profile["classes"] if profile else ())
        self.habits = set(profile["habits"] if profile else ())
        self.test_seconds = profile.get("test_seconds", math.inf) if profile else math.inf
        self._data_only = set(profile["data_only"] if profile else ())
        self._gave_objects: set[str] = set()

    @property
    def data_only(self) -> set[str]:
        return self._data_only - self._gave_objects

    @property
    def shares_global_rngs(self) -> bool:
        return self.learning or self.habits >= {Habit.TEST_DRAWS, Habit.REFERENCE_DRAWS}

    def believes_class(self, name: str) -> bool:
        if self.learning:
            self.classes.add(name)
        return name in self.classes

    def allows(self, habit: Habit, operator: str = "") -> bool:
        key = f"{habit}: {operator}" if operator else habit
        if self.learning:
            self.habits.add(key)
        return key in self.habits

    def expects_data(self, names: Iterable[str]) -> bool:
        return not self.learning and self._data_only.issuperset(names)

    def learn_results(self, names: Iterable[str], *, had_objects: bool) -> None:
        (self._gave_objects if had_objects else self._data_only).update(names)
