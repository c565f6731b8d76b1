"""Finds the statements that keep a notebook from loading, by running them one request at a time."""

from collections.abc import Callable
from dataclasses import replace

from grader.judge.client.call_log import CallLog
from grader.judge.client.channel import Channel
from grader.judge.client.proxy import Forwarder, LeftOut
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.wire.error_info import ErrorInfo, Kind, error_info_of
from grader.judge.wire.messages import Op, Request
from grader.judge.wire.output import Transcript

REASONS = {
    Kind.TIMEOUT: "It ran out of time.",
    Kind.MEMORY: "It needs too much memory.",
    Kind.CRASHED: "It crashed Python.",
}
_SEARCHES = ((1 / 2, 1.5), (1 / 16, 4))
"""The time for one statement and for the whole search, in limits. The second is for many slow ones."""
_SHARE_KEPT = 0.6
"""Of the limit, for the statements that stay. They are run again for the secret tests."""
_LEAST_SECONDS = 0.05
"""What a fresh process is charged, so that a search ends."""


def find_slow_statements(code: str, open_channel: Callable[[], Channel], state: RunState) -> LeftOut:
    """Empty if leaving some out does not help."""
    limit = state.budget.limit
    state = replace(state, output=Transcript(), skipped={}, log=CallLog())
    for each, total in _SEARCHES:
        left_out: dict[int, str] = {}
        spent = 0.0
        while spent < total * limit:
            seconds, stopped = _try(
                code, left_out, open_channel, state, limit, each * limit, total * limit - spent
            )
            spent += max(_LEAST_SECONDS, sum(seconds))
            if stopped is None:
                while sum(seconds) > _SHARE_KEPT * limit:
                    slowest = seconds.index(max(seconds))
                    left_out[slowest], seconds[slowest] = REASONS[Kind.TIMEOUT], 0
                return tuple(left_out.items())
            if not seconds or stopped not in REASONS:
                return ()
            left_out[len(seconds) - 1] = REASONS[stopped]
    return ()


def _try(
    code: str,
    left_out: dict[int, str],
    open_channel: Callable[[], Channel],
    state: RunState,
    limit: float,
    each: float,
    total: float,
) -> tuple[list[float], Kind | None]:
    """The time of each statement, up to one that stopped the load, and what stopped it."""
    module = Forwarder(open_channel(), state).module
    seconds: list[float] = []
    try:
        state.budget = TimeBudget(limit)
        reply = module.request(Request(Op.PREPARE, args=(code, tuple(left_out.items()))), (), 1)
        count = reply.results[0] if not reply.error and type(reply.results[0]) is int else 0
        while len(seconds) < count and not reply.error:
            if sum(seconds) > total:
                return seconds, Kind.TIMEOUT
            state.budget = TimeBudget(each)
            reply = module.request(Request(Op.STEP), (), 1)
            seconds.append(state.budget.total_used)
    finally:
        module.close(ErrorInfo(Kind.CRASHED, "The search is over."))
    if reply.error is None:
        return seconds, None
    info = error_info_of(reply.error)
    return seconds, info.kind if info else Kind.CRASHED
