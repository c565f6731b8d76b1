from functools import reduce


def shape(tree):
    return tree and (shape(tree.left), tree.key, shape(tree.right))


def test_equal_keys_go_left(solution):
    assert shape(reduce(solution.insert, [5, 5, 8], None)) == ((None, 5, None), 5, (None, 8, None))


def test_sorted(solution):
    assert solution.in_order(reduce(solution.insert, "replay", None)) == sorted("replay")


def test_a_tree_linked_by_the_test(solution):
    root = solution.Tree(2)
    root.left = solution.Tree(1)
    assert solution.insert(root, 3) is root
    assert solution.in_order(root) == [1, 2, 3]
