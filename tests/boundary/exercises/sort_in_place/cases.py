import numpy as np
import pytest


@pytest.mark.parametrize("values", [(), (1,), (3, 1, 2, 1)])
def test_sorts_the_list_itself(solution, values):
    items = list(values)
    assert solution.insertion_sort(items) is None
    assert items == sorted(values)


def test_is_stable_and_moves_the_same_objects(solution):
    first, second, short = [1, 1], [2, 2], [3]
    items = [first, second, short]
    solution.insertion_sort(items, key=len)
    assert [id(item) for item in items] == [id(short), id(first), id(second)]


def test_part_of_an_array(solution):
    array = np.array([9, 3, 2, 0])
    solution.insertion_sort(array[1:3])
    assert array.tolist() == [9, 2, 3, 0]


def test_sorted_input_is_left_alone(solution):
    items = [1, 2, 3]
    solution.insertion_sort(items)
    assert items == [1, 2, 3]
