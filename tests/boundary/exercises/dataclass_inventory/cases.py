import dataclasses

import pytest


def test_order_and_repr(solution):
    cheapest = min(solution.Item(5, "jam"), solution.Item(name="tea", price=2))
    assert repr(cheapest) == "Item(price=2, name='tea', tags=())"


def test_tags_do_not_count(solution):
    assert len({solution.Item(2, "tea"), solution.Item(2, "tea", ("green",))}) == 1


def test_frozen(solution):
    with pytest.raises(dataclasses.FrozenInstanceError):
        solution.Item(2, "tea").price = 0


def test_baskets_are_separate(solution):
    mine, yours = solution.Basket(), solution.Basket()
    mine.items.append(solution.Item(2, "tea"))
    assert (mine.total(), yours.total()) == (2, 0)


def test_as_dict_and_replace(solution):
    item = dataclasses.replace(solution.Item(2, "tea"), price=3)
    assert dataclasses.asdict(item) == {"price": 3, "name": "tea", "tags": ()}
