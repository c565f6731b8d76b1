"""The loop that `expect_log_time` times. Its cost is counted in page faults, so no time is measured."""

import resource

from grader.judge.submission.repeat import repeat


def test_it_makes_the_calls_in_order_so_many_times():
    made = []
    repeat([(made.append, ("a",)), (made.extend, ["bc"])], 2)
    repeat([(made.append, ("d",))], 0)
    assert made == list("abcabc")


def test_a_recursion_with_large_frames_gets_no_new_memory_for_each_call():
    names = " = ".join(f"v{number}" for number in range(300))
    scope = {}
    exec(f"def down(depth):\n    {names} = 0\n    return depth and down(depth - 1)", scope)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    repeat([(scope["down"], (20,))], 2000)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before < 200
