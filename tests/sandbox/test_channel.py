"""The native channel, to a real child whose executor takes each request for a Python expression."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from grader.judge.client.channel import Stopped
from grader.runtimes.native import forkserver
from grader.runtimes.native.channel import ChildChannel
from grader.runtimes.native.forkserver_protocol import NUMBER
from grader.runtimes.native.sandbox import Sandbox


def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


class Evaluator:
    def __init__(self, *_):
        pass

    def take_over_process(self):
        pass

    def answer(self, request, call_back):
        return eval(request, {"call_back": call_back, "sleep": time.sleep, "work": work}) or b""

    def last_words(self, frame):
        return b"last words"


class OwnChildren:
    """Stands in for the fork server."""

    def spawn(self, memory_mib, rules):
        ours, theirs = socket.socketpair()
        if os.fork() == 0:
            forkserver._serve(theirs.fileno(), Sandbox("none", []), memory_mib, Evaluator)
        theirs.close()
        ours.sendall(NUMBER.pack(2) + b"{}")
        return ours

    def end(self, pid):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


@pytest.fixture
def channel():
    with closing(ChildChannel(OwnChildren(), 512)) as channel:
        channel.wait_until_ready()
        yield channel


def processor_time(channel):
    return sum(psutil.Process(channel._pid).cpu_times()[:2]) + 0.02  # Each is rounded down to 0.01 s.


def echo(message, used):
    return message, 60


@pytest.mark.parametrize("size", [0, 1, (1 << 16) - 5, 1 << 16, 5_000_000])
def test_a_message_of_any_size_crosses_both_ways(channel, size):
    data = os.urandom(size // 2).hex().encode().ljust(size, b".")
    assert channel.exchange(b"call_back(b'%s')" % data, 60, echo)[0] == data


def test_a_call_may_make_many_callbacks(channel):
    request = b"b'%d' % sum(len(call_back(b'x')) for _ in range(100_000))"
    assert channel.exchange(request, 60, echo)[0] == b"100000"


def test_calls_and_callbacks_nest(channel):
    def serve(message, used):
        if (depth := int(message)) == 100:
            return b"", 60
        return channel.exchange(b"call_back(b'%d') + b'.'" % (depth + 1), 60, serve)[0], 60

    assert serve(b"0", 0)[0] == b"." * 100


def test_waiting_for_the_answer_to_a_callback_is_free(channel):
    charged = []

    def serve(message, used):
        charged.append(used)
        time.sleep(0.1)
        return b"", 0.2

    charged.append(channel.exchange(b"b''.join(call_back(b'') for _ in range(5))", 0.2, serve)[1])
    assert sum(charged) < 0.2


def test_after_a_callback_the_call_has_the_time_that_came_with_the_answer(channel):
    with pytest.raises(Stopped) as stopped:
        channel.exchange(b"call_back(b'') or work(30)", 60, lambda message, used: (b"", 0.1))
    assert (stopped.value.status, stopped.value.reply) == ("timeout", b"last words")


@pytest.mark.parametrize("seconds", [0.0005, 0.005, 0.03])
def test_short_sleeps_add_up(channel, seconds):
    """It may sleep for 10 s in all, so that a judge that is often late for a look still sees enough."""
    charged = 0.0
    for _ in range(round(10 / seconds)):
        charged += channel.exchange(b"sleep(%f)" % seconds, 60, echo)[1]
        if charged > processor_time(channel) + 0.2:
            return
    pytest.fail("the sleeps were not charged")


def test_waiting_for_a_busy_processor_is_free(channel):
    cores = os.sched_getaffinity(0)
    try:
        channel.share_core(min(cores))
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
            try:
                charged = sum(channel.exchange(b"work(0.002)", 60, echo)[1] for _ in range(200))
            finally:
                rival.kill()
    finally:
        os.sched_setaffinity(0, cores)
    assert charged <= processor_time(channel)
