def test_membership(solution):
    assert 2 in solution.Bag([1, 2])
    assert "2" not in solution.Bag([1, 2])


def test_empty_is_false(solution):
    assert solution.Bag([0])
    assert not solution.Bag([1]) - solution.Bag([1, 2])


def test_union(solution):
    assert solution.Bag("ab") | solution.Bag("cb") == solution.Bag("cba")


def test_a_subset_is_not_equal(solution):
    assert solution.Bag("ab") >= solution.Bag("a")
    assert solution.Bag("a") != solution.Bag("ab")
