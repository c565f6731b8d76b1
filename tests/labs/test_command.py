"""`grader lab`, as a user runs it."""

import json
import signal
import subprocess
import sys

import pytest

from tests.support.authoring import grader, notebook, write
from tests.support.labs import SCRIPT, write_lab

LARGEST = "def mean(values):\n    print('β')\n    return max(values)\n"


@pytest.fixture
def lab(tmp_path):
    write_lab(tmp_path / "course")
    return lambda *arguments: grader("lab", *arguments, "--course", "course", cwd=tmp_path)


def test_json_of_a_built_in_lab():
    done = grader("lab", "cliffwalk", "--json", "--set", "n=3", "--set", "seeds=1")
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert list(printed) == ["schema", "lab", "results", "curves"]
    assert (printed["schema"], printed["lab"]) == (1, "cliffwalk")
    assert (
        list(printed["results"]) == list(printed["curves"]) == ["uniform", "greedy", "proportional", "rank"]
    )
    for method, curve in printed["curves"].items():
        assert curve == {"x": [2, 3], "y": [curve["y"][0], printed["results"][method]]}
    assert "100%" in done.stderr


def test_the_list_shows_methods_problems_and_options(lab):
    shown = lab().stdout
    for words in ("count  Counting", "first, mean", "the-mean", "sign=plus", "one of plus, minus", "seeds=3"):
        assert words in shown


def test_a_run_shows_a_table_and_saves_the_plot_and_the_data(lab, tmp_path):
    done = lab("count", "--method", "mean", "--set", "count=2", "--plot", "out.png", "--csv", "out.csv")
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1].split() == ["mean", "2", "1.5", "1", "to", "3", "3"]
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    rows = (tmp_path / "out.csv").read_text().splitlines()
    assert (rows[:3], rows[-1]) == (["method,seed,x,y", "mean,0,1,0.0", "mean,0,2,0.5"], "mean,2,2,4.5")


def test_the_pushers_plot_holds_its_drawings(tmp_path):
    done = grader("lab", "pusher", "--set", "cycles=1", "--set", "seeds=1", "--plot", tmp_path / "out.svg")
    assert done.returncode == 0, done.stderr
    assert "After relabelling" in (tmp_path / "out.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "content", "given"),
    [
        ("mine/the_mean.py", "\ufeff" + LARGEST.replace("\n", "\r\n"), "mine"),
        ("mine/the-mean/solution.py", LARGEST, "mine"),
        ("the-mean.ipynb", notebook("%time 1", LARGEST), "the-mean.ipynb"),
        ("the-mean.py", f"import absent\n{LARGEST}input()\nexit()\n", "the-mean.py"),
    ],
    ids=["download", "folder", "notebook", "skipped statements"],
)
def test_ones_own_solution_is_used_and_its_prints_stay_out_of_the_json(lab, tmp_path, file, content, given):
    write(tmp_path / file, content)
    done = lab("count", "--solutions", given, "--json")
    assert json.loads(done.stdout)["results"] == {"first": 1, "mean": 3}
    assert f"the-mean: {file}" in done.stderr


def test_a_failing_solution_exits_1_and_keeps_the_data_so_far(lab, tmp_path):
    write(tmp_path / "the-mean.py", "def mean(values):\n    return 1 / (2 - len(values))\n")
    done = lab("count", "--solutions", "the-mean.py", "--json", "--csv", "out.csv")
    assert (done.returncode, done.stdout) == (1, "")
    assert "The solution of the-mean failed at line 2" in done.stderr
    assert "mean,0,1,1.0" in (tmp_path / "out.csv").read_text()


def test_a_failing_lab_exits_2(lab, tmp_path):
    write_lab(tmp_path / "course", script=SCRIPT.replace("values[0]", "values[9]"))
    done = lab("count")
    assert done.returncode == 2
    assert "The lab failed at labs/count/lab.py:9" in done.stderr


def test_ctrl_c_keeps_the_data_so_far(tmp_path):
    waits = '    print("waiting", flush=True)\n    __import__("time").sleep(600)\n'
    write_lab(tmp_path, script=SCRIPT + waits)
    command = [sys.executable, "-m", "grader", "lab", "count", "--course", ".", "--csv", "out.csv"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A suite that runs in the background would otherwise hand down its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "waiting\n" in iter(process.stderr.readline, "")
        process.send_signal(signal.SIGINT)
        assert "Stopped at 33%" in process.stderr.read()
    assert process.returncode == 130
    assert "mean,0,3,1.0" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("cuont", "the nearest is 'count'"),
        ("--json", "Name the lab"),
        ("count --set count", "OPTION=VALUE"),
        ("count --set count=10", "a whole number from 1 to 9"),
        ("count --method median", "it has first, mean"),
        ("count --solutions nowhere", "no such file"),
        ("count --solutions course", "the-mean.py"),
        ("count --solutions twice", "both solve the-mean"),
        ("count --plot out.bmp", ".png, .svg, .pdf"),
        ("count --csv twice/the-mean.py", "left alone"),
    ],
)
def test_bad_usage_is_refused_before_the_run(lab, tmp_path, arguments, cause):
    for name in ("the-mean.py", "the_mean.py"):
        write(tmp_path / "twice" / name, LARGEST)
    done = lab(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "%" not in done.stderr
