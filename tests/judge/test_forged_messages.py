"""Whatever a submission sends, as a reply or as a callback, it fails a test that the judge can report."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.judge.client.channel import LocalChannel
from grader.judge.client.connection import Connection
from grader.judge.client.errors import Ended
from grader.judge.client.state import RunState
from grader.judge.client.time_budget import TimeBudget
from grader.judge.client.trust import Trust
from grader.judge.feedback.failure import Failure
from grader.judge.feedback.fingerprint import fingerprint
from grader.judge.feedback.render import detail_of, message_of
from grader.judge.repro.search import find_scripts
from grader.judge.submission.executor import Executor
from grader.judge.wire.data_types import BY_TAG
from grader.judge.wire.error_info import ErrorInfo, Kind
from grader.judge.wire.messages import Notes, Op
from grader.judge.wire.output import Capture
from grader.judge.wire.reader import Reader
from grader.testing import expect
from tests.judge.messages import message, scalars, seeded

SECRET = "the secret of the test"
PROFILE = {
    "classes": ["V"],
    "data_only": ["f"],
    "habits": [],
    "failed": [],
    "faults": {},
}
CODE = """
import collections, sys, warnings
Pair = collections.namedtuple("Pair", "a b")
class Full(KeyError): pass
class V:
    def __eq__(self, other): return True
    def __hash__(self): return 0
def f(rng, env, items, *more):
    rng.random()
    print("hello")
    env.step(V(), key=Pair(1, [2]))
    env.log.append({V(): int})
    env.count = 1
    try:
        env.fail(env.step)
    except ValueError as error:
        f.kept = items
        raise Full(V(), env, rng, {1: items}) from error
"""


class Env:
    def __init__(self):
        self.log, self._secret = [], SECRET

    def step(self, *args, **kwargs):
        return Env()

    def fail(self, *args):
        raise ValueError("no")


class Forger(LocalChannel):
    """An honest submission, with each message after its load passed through `forge`."""

    def __init__(self, forge, seconds=None):
        super().__init__(Executor(Capture()))
        self.forge, self.seconds, self.heard = forge, seconds, []

    def exchange(self, request, seconds, serve, timed=False):
        if Reader(request).nodes[0] == Op.LOAD:
            return super().exchange(request, seconds, serve)

        def serve_forged(callback, used):
            answer, left = serve(self.forge(callback), used)
            self.heard.append(answer)
            return answer, left

        reply, used = super().exchange(request, seconds, serve_forged)
        return self.forge(reply), self.seconds or used


def connect(channel, *, two_way=False):
    return Connection(CODE, lambda: channel, RunState(TimeBudget(2), Trust(PROFILE), 512, two_way))


def assert_reported(forge, *, two_way=False):
    connection = connect(channel := Forger(forge), two_way=two_way)
    solution, items = connection.start_case(), [1, [2]]
    with pytest.raises(BaseException) as caught:
        expect(solution.f(np.random.default_rng(0), Env(), items), [0.123, 4.56])
    failure = Failure.of(caught.value, connection.state)
    assert failure.kind is not Kind.TEST_ERROR, failure.summary
    assert (message_of(detail_of(failure, CODE)) + connection.state.output.text()).encode()
    json.dumps(fingerprint(failure, 0, 0), allow_nan=False)
    channel.forge = bytes
    find_scripts({"test": failure}, connection)
    assert not any(SECRET.encode() in answer for answer in channel.heard)
    assert two_way or items == [1, [2]]
    return failure


words = st.sampled_from(
    [
        *BY_TAG,
        *Op,
        *Kind,
        *["array", "scalar", "rows", "packed", "same", "text", "bytes", "item", "integer", "<f8", "|O", "d"],
        *[
            "ref",
            "object",
            "class",
            "yours",
            "mine",
            "member",
            "record",
            "global",
            "exception",
            "rng",
            "path",
        ],
        *["builtins", "os", "system", "KeyboardInterrupt", "OSError", "UnicodeDecodeError", "V", "stdout"],
        *["_secret", "__dict__", "__class__", "__setattr__", "__getitem__", "__call__", "__init__", "log"],
    ]
)
nodes = st.recursive(
    scalars | words | st.integers(-4, 9),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.builds(lambda tag, rest: [tag, *rest], words, st.lists(inner, max_size=6))
    ),
    max_leaves=12,
)
notes = st.dictionaries(st.sampled_from(sorted(Notes.__annotations__)), nodes, max_size=2)


def places(node):
    """Every list or dictionary in the JSON, with each of its keys."""
    keys = range(len(node)) if type(node) is list else node if type(node) is dict else ()
    return [place for key in keys for place in [(node, key), *places(node[key])]]


def test_the_honest_messages_end_in_the_submissions_exception():
    assert assert_reported(bytes).summary.startswith("Full: ")


@settings(seeded, max_examples=300)
@given(
    st.builds(message, notes, st.lists(nodes, max_size=7), st.binary(max_size=16)) | st.binary(max_size=40)
)
def test_any_bytes(forged):
    assert_reported(lambda _: forged)


@settings(seeded, max_examples=700)
@given(st.integers(0, 5), st.data(), st.booleans())
def test_an_honest_message_with_a_part_replaced(which, data, two_way):
    # Drawn here, since a draw that Hypothesis abandons must not pass through the judge.
    changes = data.draw(st.lists(st.tuples(st.integers(0, 300), nodes), min_size=1, max_size=2))
    more_notes, count = data.draw(st.just({}) | notes), iter(range(100))

    def forge(honest):
        if next(count) != which:
            return honest
        reader = Reader(honest)
        header = [reader.notes | more_notes, *reader.nodes]
        for at, node in changes:
            holder, key = (found := places(header))[at % len(found)]
            holder[key] = json.loads(json.dumps(node))
        return message(header[0], header[1:])

    assert_reported(forge, two_way=two_way)


def request(op, target, name, *args):
    return message({}, [op, target, name, None, None, None, *args])


def yours(number):
    return ["ref", "yours", number]


@pytest.mark.parametrize(
    ("op", "name", "args"),
    [
        ("get", "_secret", []),
        ("get", "__dict__", []),
        ("get", "read_text", []),
        ("call", "read_text", []),
        ("call", "__getattribute__", ["_secret"]),
        ("call", "__init__", []),
        ("call", "__setattr__", ["_secret", 1]),
        ("call", "__setattr__", ["step", 1]),
        ("call", "__call__", [yours(0), "_secret"]),
        ("call", "format", [yours(0)]),
        ("call", "load", ["file"]),
    ],
)
def test_a_forged_callback_reaches_nothing_private(tmp_path, op, name, args):
    """It is tried on every number that the judge has given out, and on a string of the forger's own."""
    (path := Path(tmp_path, "secret.txt")).write_text(SECRET)
    env, answers = Env(), []

    class Prober(Forger):
        def exchange(self, sent, seconds, serve, timed=False):
            if Reader(sent).nodes[0] == Op.LOAD:
                return super().exchange(sent, seconds, serve)
            for target in [*range(12), ["tuple", "{0._secret}"], ["tuple", yours(3)]]:
                answers.append(serve(request(op, target, name, *args), 0)[0])
            return message({}, [None]), 0

    connect(Prober(bytes)).start_case().f(env, path, getattr, np, len)
    assert all(Reader(answer).notes.get("raised") for answer in answers)
    assert not any(SECRET.encode() in answer for answer in answers)
    assert vars(env) == vars(Env())


def test_running_out_of_memory_as_the_time_ends_is_reported_as_memory():
    reply = message({"error": ErrorInfo(Kind.MEMORY, "")}, [])
    with pytest.raises(Ended) as caught:
        connect(Forger(lambda _: reply, seconds=2.1)).start_case().f()
    assert caught.value.info.status == "memory"
