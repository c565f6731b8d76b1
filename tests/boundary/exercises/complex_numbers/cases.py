import pytest


@pytest.mark.parametrize(("a", "b"), [(1j, 1j), (2 + 1j, 3), (2 - 5j, 1 + 4j)])
def test_product(solution, a, b):
    got = solution.Complex(a.real, a.imag) * solution.Complex(b.real, b.imag)
    assert complex(got.real, got.imag) == pytest.approx(a * b)


def test_a_number_on_the_left(solution):
    assert 7 - solution.Complex(2, 3) == solution.Complex(5, -3)


def test_sum(solution):
    assert sum(solution.Complex(n, 1) for n in range(4)) == solution.Complex(6, 4)


def test_modulus(solution):
    assert abs(abs(solution.Complex(5, 12)) - 13) < 1e-9
