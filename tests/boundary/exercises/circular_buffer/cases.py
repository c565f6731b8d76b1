import pytest


@pytest.fixture
def ring(solution):
    ring = solution.Ring(2)
    ring.write("a")
    ring.write("b")
    return ring


def test_full(solution, ring):
    with pytest.raises(solution.Full, match="all 2 places") as caught:
        ring.write("c")
    assert caught.value.capacity == 2


def test_force_drops_the_oldest(ring):
    ring.write("c", force=True)
    assert [ring.read(), ring.read()] == ["b", "c"]


def test_empty(solution):
    with pytest.raises(solution.Empty):
        solution.Ring(1).read()


def test_both_are_buffer_errors(solution):
    assert issubclass(solution.Full, BufferError)
    assert issubclass(solution.Empty, BufferError)
