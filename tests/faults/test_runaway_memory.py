import pytest

from grader.runtimes.runaway_memory import overrun_status


@pytest.mark.parametrize("runtime", ["native", "pyodide"])
@pytest.mark.parametrize(
    ("mebibytes", "status"),
    [
        pytest.param(range(0, 400, 10), "memory", id="grows steadily"),
        pytest.param([0] * 10 + [40] * 20 + [80] * 10, "memory", id="grows in leaps"),
        pytest.param([10, 50, 90], "memory", id="seldom looked at"),
        pytest.param([0, 100, 200] + [300] * 37, "timeout", id="builds something first"),
        pytest.param([*range(0, 150, 10)] + [150] * 25, "timeout", id="stops growing"),
        pytest.param([0, 100] * 20, "timeout", id="takes and gives back"),
        pytest.param([0] * 39 + [1], "timeout", id="grows a little"),
        pytest.param([300], "timeout", id="looked at once"),
        pytest.param([], "timeout", id="never looked at"),
    ],
)
def test_only_growth_that_goes_on_is_called_memory(runtime, mebibytes, status):
    assert overrun_status([size << 20 for size in mebibytes], runtime) == status
