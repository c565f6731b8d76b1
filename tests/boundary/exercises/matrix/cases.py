def test_parse(solution):
    assert solution.Matrix.parse("1 20\n3 4")[0, 1] == 20


def test_product(solution):
    assert (solution.Matrix([[1, 2]]) @ solution.Matrix([[3, 4], [5, 6]])).rows == [[13, 16]]


def test_rows_are_separate(solution):
    matrix = solution.Matrix.zeros(2)
    matrix[0, 1] = 7
    assert matrix.rows == [[0, 7], [0, 0]]


def test_keeps_its_own_copy(solution):
    rows = [[1]]
    matrix = solution.Matrix(rows)
    rows[0][0] = 2
    assert matrix[0, 0] == 1
