"""What shared tests expect of Python: scripts, threads, coroutines, imports and files."""

from textwrap import dedent

import pytest

from tests.forms.reports import failures, only_failure
from tests.forms.shared_problem import shared


def test_a_program_is_run_by_runpy_or_run_program(judge, tmp_path):
    tests = """
        import io, runpy
        from grader.testing import run_program

        def test_runpy(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("4\\n"))
            runpy.run_module("shop", run_name="__main__")
            assert capsys.readouterr().out == "8\\n"

        def test_ours(solution):
            assert run_program(solution, stdin="5") == "10\\n"
    """
    problem = shared(tmp_path, tests, "print(2 * int(input()))")
    assert failures(judge.grade(problem, "print(int(input()) * 2)")) == {}
    assert judge.grade(problem, "print(int(input()))").score == 0


def test_threads_run_in_turn_and_the_author_is_told(judge, pool, tmp_path):
    tests = """
        import threading, shop

        def test_count():
            threads = [threading.Thread(target=shop.add) for _ in range(5)]
            for thread in threads: thread.start()
            for thread in threads: thread.join()
            assert len(shop.added) == 5
    """
    problem = shared(tmp_path, tests, code := "added = []\ndef add(): added.append(1)")
    assert failures(judge.grade(problem, code)) == {}
    assert "cannot catch a race" in pool.warnings(problem)[0]["text"]


WORKERS = dedent("""
    import queue, threading

    def total(numbers):
        waiting, results, done = queue.Queue(), [], threading.Event()

        def work():
            while (number := waiting.get()) is not None:
                results.append(number)
                waiting.task_done()

        workers = [threading.Thread(target=work) for _ in range(3)]
        for worker in workers: worker.start()
        for number in numbers: waiting.put(number)
        waiting.join()
        for worker in workers: waiting.put(None)
        for worker in workers: worker.join()
        threading.Thread(target=done.set).start()
        return done.wait(5) and sum(results)
""")


def test_workers_that_wait_on_a_queue_get_their_work(judge, tmp_path):
    problem = shared(tmp_path, "import shop\ndef test_it(): assert shop.total([1, 2, 3]) == 6", WORKERS)
    assert failures(judge.grade(problem, WORKERS)) == {}


def test_coroutines_old_assertions_and_alarms_work(judge, tmp_path):
    tests = """
        import asyncio, signal, unittest, shop

        class Orders(unittest.IsolatedAsyncioTestCase):
            async def test_awaited(self):
                self.assertEquals(await asyncio.gather(shop.price(1), shop.price(2)), [2, 4])

        def test_run(record_property):
            signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
            signal.alarm(60)
            assert asyncio.run(shop.price(3)) == 6 and sum(n for n in range(10**6))
            signal.alarm(0)
    """
    code = "import asyncio\nasync def price(count): return await asyncio.sleep(0.001, 2 * count)"
    problem = shared(tmp_path, tests, code)
    assert failures(judge.grade(problem, code)) == {}
    assert judge.grade(problem, code.replace("2 *", "3 *")).score == 0


def test_tests_may_import_relatively_or_load_the_file_by_its_path(judge, tmp_path):
    tests = """
        import importlib.util, runpy
        from pathlib import Path
        from . import prices
        from .shop import price

        def test_relative():
            assert price() == prices.TEA

        def test_by_path():
            spec = importlib.util.spec_from_file_location("student", Path(__file__).with_name("shop.py"))
            spec.loader.exec_module(student := importlib.util.module_from_spec(spec))
            assert student.price() == runpy.run_path("shop.py")["price"]() == 2

        def test_source():
            assert "return 2" in Path("shop.py").read_text()
    """
    problem = shared(tmp_path, tests, code := "def price(): return 2", provided={"prices.py": "TEA = 2"})
    assert failures(judge.grade(problem, code)) == {}
    assert judge.grade(problem, code.replace("2", "3")).score == 0


RECEIPTS = dedent("""
    def save(lines, path):
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(lines)
""")
RECEIPTS_TESTS = """
    import os, shutil, tempfile
    from pathlib import Path
    from shop import save

    def test_tmp_path(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        shutil.copy(os.path.dirname(__file__) + "/menu.txt", tmp_path)
        save(["thé"], "bill.txt")
        assert {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()} == {
            "bill.txt": "thé", "menu.txt": "tea"
        }

    def test_tmpdir(tmpdir):
        save(["a"], str(tmpdir.join("bill.txt")))
        assert tmpdir.join("bill.txt").read() == "a"

    def test_tempfile():
        with tempfile.TemporaryDirectory() as folder:
            save(["b"], os.path.join(folder, "bill.txt"))
            assert os.listdir(folder) == ["bill.txt"]

    def test_over_a_provided_file():
        assert Path("menu.txt").read_text() == "tea"
        save(["jam"], "menu.txt")
        assert Path("menu.txt").read_text() == "jam"
"""


@pytest.fixture(scope="module")
def receipts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("receipts")
    return shared(folder, RECEIPTS_TESTS, RECEIPTS, provided={"menu.txt": "tea"}, limits="cpu_seconds = 1")


def test_each_submission_writes_to_its_own_files_in_memory(judge, receipts):
    for _ in range(2):
        assert failures(judge.grade(receipts, RECEIPTS)) == {}
    assert judge.grade(receipts, RECEIPTS.replace("(lines)", "([])")).score == 1


def test_a_loop_among_files_in_memory_spares_the_other_tests(judge, receipts):
    looping = RECEIPTS.replace("    with", "    while lines == ['a']: pass\n    with")
    test = only_failure(judge.grade(receipts, looping))
    assert (test.id, test.status) == ("test_tmpdir", "timeout")


def test_files_in_memory_leave_the_sandbox_as_it_is(pool, receipts, tmp_path):
    report = pool.grade(receipts, f"import io\nio.FileIO({str(tmp_path / 'real.txt')!r}, 'w')")
    assert "PermissionError" in report.notices[0].message and not (tmp_path / "real.txt").exists()


def test_tests_that_write_get_pyfakefs(receipts):
    assert [package.name for package in receipts.packages] == ["pyfakefs"]


def test_tests_that_name_pyfakefs_get_a_new_file_system_each(judge, tmp_path):
    tests = """
        import pytest, shop

        @pytest.mark.parametrize("text", "ab")
        def test_it(fs, text):
            file = fs.create_file("/bill.txt")
            shop.save([text], "/bill.txt")
            assert file.contents == text
    """
    problem = shared(tmp_path, tests, RECEIPTS, more='packages = ["pyfakefs"]')
    assert failures(judge.grade(problem, RECEIPTS)) == {}
