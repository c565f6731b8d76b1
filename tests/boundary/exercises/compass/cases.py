import pytest


def test_members(solution):
    assert [heading.name for heading in solution.Heading] == list(solution.STEPS)
    assert solution.Heading["EAST"] is solution.Heading(1)


def test_turning(solution):
    assert solution.Heading.NORTH.turned(-1) is solution.Heading.WEST


def test_walking(solution):
    assert solution.walk(solution.Heading.SOUTH, solution.ORIGIN) == (0, -1)


def test_no_such_heading(solution):
    with pytest.raises(ValueError):
        solution.Heading(4)


def test_walls(solution):
    sides = solution.Wall.LEFT | solution.Wall.RIGHT
    assert solution.Wall.LEFT in sides
    assert not solution.is_dead_end(sides)
    assert solution.is_dead_end(sides | solution.Wall.FRONT)
