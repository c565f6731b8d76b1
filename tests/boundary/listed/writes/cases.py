"""A test's writes into data that the submission still holds reach the submission."""

import numpy as np
import pytest


@pytest.fixture
def model(solution):
    return solution.Model()


def test_set_an_item(model):
    model.params["W"] = np.ones((2, 2))
    assert model.loss() == 4


def test_a_write_can_be_read_back(model):
    model.params["c"] = 1
    del model.params["W"]
    assert list(model.params) == ["b", "c"]


def test_update(model):
    model.params.update(W=np.zeros(1), b=np.ones(3))
    assert model.loss() == 3


def test_an_element_of_a_nested_array(model):
    model.params["W"][0, 1] = 0
    assert model.loss() == 26


def test_in_place_arithmetic(model):
    model.params["W"] *= 2
    assert model.loss() == 120


def test_a_view_of_an_array(model):
    row = model.params["W"][1]
    row.fill(0)
    assert model.loss() == 5


def test_numpy_writes_into_it(model):
    np.add(1, [1, 2], out=model.params["b"])
    assert model.loss() == 35


def test_a_nested_list(model):
    model.layers[0]["sizes"].append(3)
    model.layers[0]["sizes"].reverse()
    assert "[3, 2, 1]" in model.show("layers")


def test_an_array_inside_a_tuple(model):
    model.layers[1][0][0] = 7
    assert "[7., 0.]" in model.show("layers")


def test_other_containers(model):
    model.seen.add(1)
    model.recent.extend("abc")
    model.counts["a"] += 2
    shown = [model.show(name) for name in ("seen", "recent", "counts")]
    assert shown == ["{1}", "deque(['b', 'c'], maxlen=2)", "Counter({'a': 2})"]


def test_a_global(solution):
    solution.REGISTRY["a"] = 1
    assert solution.registered("a")
    solution.REGISTRY.clear()
    assert not solution.registered("a")


def test_what_a_method_returned(model):
    for parameter in model.parameters():
        parameter[...] = 1
    assert model.loss() == 6


def test_a_write_long_after_the_read(model):
    bias = model.params["b"]
    for _ in range(50):
        assert model.loss() == 30
    bias[0] = 1
    assert model.loss() == 31


def test_the_submissions_own_copy_is_apart(model):
    model.snapshot()["W"][:] = 0
    assert model.loss() == 30


def test_an_untouched_copy_does_not_undo_the_submissions_change(model):
    params = model.params
    model.shift()
    assert model.loss() == 32
    assert model.params["b"].tolist() == [1, 1]
    assert set(params) == {"W", "b"}


def test_a_write_to_one_item_does_not_undo_a_change_to_another(model):
    params = model.params
    model.shift()
    params["W"] = np.zeros(1)
    assert model.loss() == 2


def test_an_argument_that_the_submission_kept(solution):
    for numbers in ([1, 2], np.array([1.0, 2.0])):
        holder = solution.Holder(numbers)
        numbers[0] = 10
        assert holder.total() == 12


def test_an_array_that_the_test_put_there(model):
    model.params["W"] = weights = np.zeros(2)
    assert model.loss() == 0
    weights[0] = 3
    assert model.loss() == 9


def test_gradient_check(model):
    for name, analytic in model.gradient().items():
        parameter, numeric = model.params[name], np.zeros_like(analytic)
        for index in np.ndindex(parameter.shape):
            value = parameter[index]
            parameter[index] = value + 1e-5
            above = model.loss()
            parameter[index] = value - 1e-5
            numeric[index] = (above - model.loss()) / 2e-5
            parameter[index] = value
        np.testing.assert_allclose(numeric, analytic, rtol=1e-6)
    assert model.loss() == 30
