def test_keep(solution):
    assert solution.keep(str.isupper, ["A", "b", "C"]) == ["A", "C"]


def test_fold_right(solution):
    assert solution.fold_right(lambda x, rest: f"({x} {rest})", [1, 2], "nil") == "(1 (2 nil))"


def test_exists_stops_at_the_first(solution):
    assert solution.exists(lambda n: 6 / n == 3, [1, 2, 0]) is True


def test_pipeline(solution):
    assert solution.pipeline(str.split, len, lambda n: n * 10)("a b c") == 30
