import pytest


class TestShapes:
    def test_abstract(self, solution):
        with pytest.raises(TypeError):
            solution.Shape(1)

    def test_sorted_by_area(self, solution):
        shapes = sorted([solution.Circle(2), solution.Square(3), solution.Circle(1)])
        assert [type(shape).__name__ for shape in shapes] == ["Circle", "Square", "Circle"]
        assert all(isinstance(shape, solution.Shape) for shape in shapes)

    def test_counted(self, solution):
        before = solution.Shape.made
        solution.Square(1)
        assert solution.Shape.made == before + 1
