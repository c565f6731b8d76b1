"""The pool's own faults never become a mark. Only processes that these pools started are killed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grader.runtimes.native.pool import JudgePool
from tests.support.problems import write_problem
from tests.support.server import eventually

pytestmark = pytest.mark.slow

HIDDEN = "def test_echo(solution):\n    expect(solution.echo(1), 1)\n"
ECHO = "echo = abs\n"
SLOW = "import time\ndef echo(x):\n    kept = b'x' * (200 << 20)\n    time.sleep(1.5)\n    return x\n"


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    return write_problem(tmp_path_factory.mktemp("course"), HIDDEN, ECHO, limits="cpu_seconds = 30")


def family(pool):
    """The processes of the pool's only place, once a SLOW submission is running."""
    host = psutil.Process(pool._hosts[0]._process.pid)

    def running():
        try:
            return [child for child in host.children(recursive=True) if child.memory_info().rss > 200 << 20]
        except psutil.NoSuchProcess:
            return []

    (student,) = eventually(running)
    fork_server = student.parent()
    (judge,) = set(host.children()) - {fork_server}
    return {"host": host, "judge": judge, "fork server": fork_server, "student": student}


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("victim", ["host", "judge", "fork server", "student"])
def test_a_killed_process_costs_no_mark(problem, victim):
    """The pool is its own, since one that has graded problems with packages has several fork servers."""
    with JudgePool(1) as pool, ThreadPoolExecutor(1) as threads:
        pool.prepare(problem)
        report = threads.submit(pool.grade, problem, SLOW)
        family(pool)[victim].kill()
        assert report.result().verdict == "passed"
        assert pool.grade(problem, ECHO).verdict == "passed"


def test_a_judge_that_always_dies_gives_no_score(pool, tmp_path):
    broken = write_problem(tmp_path, "import os\ndef test_dies(solution):\n    os._exit(3)\n", ECHO)
    report = pool.grade(broken, ECHO)
    assert (report.verdict, report.score, report.tests) == ("grader_error", None, [])


def test_closing_ends_every_process(problem):
    pool = JudgePool(1)
    with ThreadPoolExecutor(1) as threads:
        report = threads.submit(pool.grade, problem, SLOW.replace("1.5", "25"))
        processes = family(pool).values()
        pool.close()
        assert report.result().verdict == "grader_error"
    eventually(lambda: all(map(gone, processes)))


def test_concurrent_submissions_get_their_own_reports(problem):
    with JudgePool(2) as pool, ThreadPoolExecutor(6) as threads:
        reports = threads.map(
            lambda n: pool.grade(problem, f"print({n})\necho = lambda x: {n % 2}"), range(12)
        )
        assert [(report.output, report.score) for report in reports] == [(f"{n}\n", n % 2) for n in range(12)]


WITHOUT_LANDLOCK = """
import errno, pyseccomp
from grader.runtimes.native.pool import JudgePool, SandboxUnavailable
kernel = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
kernel.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
kernel.load()
try:
    JudgePool(1)
except SandboxUnavailable as error:
    print(error)
"""


def test_it_fails_closed_without_landlock():
    done = subprocess.run([sys.executable, "-c", WITHOUT_LANDLOCK], capture_output=True, text=True)
    assert "does not offer Landlock" in done.stdout, done.stderr
