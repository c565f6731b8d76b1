"""The page's `Python`: loading, Stop, the scratch pane, and what carries over between runs."""

import gzip

import pytest

from tests.faults.cases import RIGHT
from tests.support.runtime_page import RuntimePage

pytestmark = pytest.mark.slow

HEAP = "import pyodide_js; pyodide_js._module.HEAPU8.length"


def stored(python, change=""):
    """Waits until the snapshot has been kept, and lets `change` alter the record, `saved`."""
    python.scratch("")
    python.page.evaluate(
        """async () => {
            const done = (request) =>
                new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
            const database = await done(indexedDB.open("replay-lab-runtime"));
            const store = database.transaction("boots", "readwrite").objectStore("boots");
            const cursor = await done(store.openCursor());
            const saved = cursor.value;
            CHANGE;
            await done(cursor.update(saved));
        }""".replace("CHANGE", change)
    )


def test_a_return_visit_starts_from_the_snapshot(python, profile, url, payload):
    stored(python)
    with profile.new_page() as page:
        page.route("**/*.bin", lambda route: route.abort())
        again = RuntimePage(page, url)
        assert again.grade(payload, RIGHT)["verdict"] == "passed"
        # These extensions were not imported when the snapshot was taken.
        assert again.scratch("", "np.fft.fft([1, 2]).real\nimport ctypes") == "array([ 3., -1.])\n"


def test_a_damaged_snapshot_is_made_anew(python, profile, url):
    stored(python, "saved.boot.snapshot = saved.boot.snapshot.slice(4)")
    with profile.new_page() as page:
        assert RuntimePage(page, url).scratch("", "np.arange(3)") == "array([0, 1, 2])\n"


def test_another_releases_boot_is_replaced(python, profile, url):
    stored(
        python, "saved.version = 'older'; saved.boot.files.script = new Blob(['export function start() {}'])"
    )
    with profile.new_page() as page:
        again = RuntimePage(page, url)
        assert again.scratch("", "np.arange(3)") == "array([0, 1, 2])\n"
        stored(again, "window.version = saved.version")
        assert url in page.evaluate("version")


def test_python_starts_while_another_page_holds_the_storage(python, profile, url):
    stored(python, "(function hold() { if (!window.released) store.count().onsuccess = hold; })()")
    try:
        with profile.new_page() as page:
            assert RuntimePage(page, url).scratch("", "np.arange(3)") == "array([0, 1, 2])\n"
    finally:
        python.page.evaluate("window.released = true")


def test_a_browser_that_cannot_compile_python_says_so(browser, url):
    with browser.new_page() as page:
        page.route("**/python-*", lambda route: route.fulfill(body=gzip.compress(b"Not WebAssembly")))
        failed = RuntimePage(page, url)
        page.evaluate("python.start().catch(() => {})")
        assert "WebAssembly" in failed.states()[-1]["reason"]


def test_stop_ends_the_running_call_and_those_that_wait(python, payload):
    outcomes = python.page.evaluate(
        """async ([payload, code]) => {
            const running = python.scratch("print('go')\\nwhile True: pass", "", () => python.stop());
            const waiting = python.grade(payload, code, () => {});
            const settled = await Promise.allSettled([running, waiting]);
            return settled.map(({ reason }) => reason instanceof Stopped);
        }""",
        [payload, RIGHT],
    )
    assert outcomes == [True, True]
    assert python.grade(payload, RIGHT)["verdict"] == "passed"


def test_stop_ends_a_grading(python, payload):
    assert python.page.evaluate(
        """([payload, code]) => python.grade(payload, code, () => python.stop())
            .then(() => false, (error) => error instanceof Stopped)""",
        [payload, "def shares(w): return w\ndef area(r):\n    while True: pass"],
    )
    assert python.grade(payload, RIGHT)["verdict"] == "passed"


def test_nothing_carries_over(python):
    spoil = "import builtins, math, os, sys\nmath.pi = 3\nbuiltins.kept = 1\nos.chdir('/lib')\n"
    spoil += "import numpy as np\nnp.seterr(all='raise')\ndel np.ones\n"
    spoil += "sys.setrecursionlimit(99)\nopen('/dev/null')"
    look = "import builtins, math, os, sys\nmath.pi, hasattr(builtins, 'kept'), os.getcwd(), np.geterr()\n"
    look += "np.ones(1), sys.getrecursionlimit(), os.open('/dev/null', 0)"
    before = python.scratch("", look)
    assert before.startswith("(3.14159")
    assert python.scratch(spoil) == ""
    assert python.scratch("", look) == before


def test_a_timer_left_behind_does_not_reach_the_next_run(python, payload):
    timer = "import asyncio, math\nasyncio.get_event_loop().call_soon(setattr, math, 'pi', 3)"
    assert python.scratch(timer) == ""
    python.page.wait_for_timeout(100)
    assert python.grade(payload, RIGHT)["verdict"] == "passed"


def test_a_hundred_runs_that_leak_do_not_grow_memory(python, payload):
    leaks = f"{RIGHT}math.__dict__.setdefault('hoard', []).append(np.ones(10**6))\n"
    assert python.grade(payload, leaks)["verdict"] == "passed"
    before, worker = int(python.scratch("", HEAP)), python.page.workers[0]
    for _ in range(100):
        assert python.grade(payload, leaks)["verdict"] == "passed"
    assert int(python.scratch("", HEAP)) == before
    assert worker in python.page.workers
    assert len(python.page.workers) <= 2


def test_a_worker_that_has_grown_is_replaced(python):
    assert int(python.scratch("import numpy as np\nbig = np.empty(4 * 10**7)", HEAP)) > 320e6
    assert int(python.scratch("", HEAP)) < 150e6


@pytest.mark.parametrize(
    ("code", "snippet", "output"),
    [
        ("def f(x):\n    print('in f')\n    return x", "y = f(2)\ny\nf(None)\n'β'", "in f\n2\nin f\n'β'\n"),
        ("\ufeffif __name__ == '__main__':\r\n    input()", "print(1, end='')", "1"),
        ("", "for i in range(2): i", ""),
        (
            "import os",
            "os._exit(0)",
            "Your code made Python exit, as os._exit() does. Return a value instead.\n",
        ),
    ],
)
def test_scratch_is_a_console(python, code, snippet, output):
    assert python.scratch(code, snippet) == output


def test_scratch_shows_only_the_students_frames(python):
    output = python.scratch("import numpy as np\ndef f():\n    return np.linalg.inv(3)", "f()")
    files = [line.strip() for line in output.splitlines() if line.startswith("  File")]
    assert files == ['File "scratch", line 1, in <module>', 'File "solution.py", line 3, in f']
    assert "LinAlgError" in output
    assert 'File "solution.py", line 1\n    def f()\n' in python.scratch("def f()")


def test_scratch_output_is_bounded(python):
    for flood in ("for i in range(10**5): print(i)", "print('x' * 10**7)"):
        output = python.scratch(flood)
        assert len(output) < 101_000
        assert output.endswith("left out.\n")


def test_hypothesis_finds_its_tables_of_characters(python):
    code = "from hypothesis.internal.charmap import charmap_file"
    snippet = "charmap_file().exists(), charmap_file('codec-v2-utf-8').exists()"
    assert python.scratch(code, snippet) == "(True, True)\n"
