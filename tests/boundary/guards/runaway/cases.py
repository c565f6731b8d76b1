import itertools
import time


def test_callback(solution):
    def callback(function, seconds=0):
        if seconds:
            time.sleep(seconds)
        return function()

    assert solution.use(callback, itertools.repeat(1)) == 1
