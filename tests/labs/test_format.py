"""Loading and running a lab that is only a folder."""

import sys

import pytest

from grader.course import CourseError, load_course
from grader.labs import load_labs
from grader.labs.run_code import LabError
from grader.labs.run_options import OptionError
from tests.support.labs import SCRIPT, SETTINGS, finals, run_lab, write_lab


@pytest.fixture
def counting(tmp_path):
    write_lab(tmp_path)
    return load_course(tmp_path)


def test_curves_hold_the_median_and_quartiles_of_seeds_from_0(counting):
    results = run_lab(counting, "count", count=2)
    assert results.curve("mean") == {
        "x": [1, 2],
        "y": [1, 1.5],
        "lower": [0.5, 1],
        "upper": [2.5, 3],
        "seeds": [3, 3],
    }
    assert results.progress() == 1


def test_a_run_leaves_no_module_behind(counting):
    run_lab(counting, "count")
    assert not {"lab", "counting"} & set(sys.modules)


def test_a_solutions_globals_start_afresh_in_each_trial(counting):
    counts_calls = "calls = []\ndef mean(values):\n    calls.append(1)\n    return len(calls)"
    assert run_lab(counting, "count", ["mean"], {"the-mean": counts_calls}).curve("mean")["upper"] == [
        1,
        2,
        3,
    ]


def test_files_with_a_bom_and_crlf_load_alike(tmp_path, counting):
    expected = finals(run_lab(counting, "count"))
    for path in tmp_path.glob("labs/*/*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert finals(run_lab(counting, "count")) == expected


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("seeds =", "seed =", "unknown key 'seed' (the nearest valid key is 'seeds')"),
        ('["the-mean"]', '["the-median"]', "this course has no problem 'the-median'"),
        ('id = "mean"', 'id = "first"', "the name 'first' is already taken"),
        ('name = "step"', 'name = "seeds"', "the name 'seeds' is already taken"),
        ("default = 3", "default = 30", "'count' must be a whole number from 1 to 9, not '30'"),
        (", max = 9", "", "'count' needs `min` and `max`"),
        (', choices = ["plus", "minus"]', "", "'sign' needs `choices`"),
        ("plot = {", "plot = { y_range = [1, 0],", "`y_range` is [bottom, top]"),
        ("seeds = 3", "format = 2", "format"),
    ],
)
def test_a_mistake_in_lab_toml_is_named(tmp_path, old, new, finding):
    folder = write_lab(tmp_path, settings=SETTINGS.replace(old, new))
    with pytest.raises(CourseError) as caught:
        load_labs(load_course(tmp_path))
    assert str(caught.value).startswith(str(folder / "lab.toml"))
    assert finding in str(caught.value)


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("lab.py", None, "lab.py: this file is missing"),
        ("description.md", None, "description.md: this file is missing"),
        ("lab.py", "\ndef run(trial)\n", "lab.py:2: expected ':'"),
        ("random.py", "", "another module is called 'random'"),
        ("counting.py", "", "another module is called 'counting'"),
    ],
)
def test_a_mistake_in_the_folder_is_named(tmp_path, counting, name, text, finding):
    path = tmp_path / "labs/count" / name
    path.unlink() if text is None else path.write_text(text)
    with pytest.raises(CourseError, match=finding):
        load_labs(counting)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("", "must define run"),
        ("def run(trial):\n    return 3", "must be a generator"),
        ("def run(trial):\n    yield from ()", "yielded no Point"),
        ("def run(trial):\n    yield 3", "not a Point or a Drawing"),
        (SCRIPT.replace("Point(count,", "Point(float('nan'),"), "yielded nan in a Point"),
        (SCRIPT.replace("values[0]", "values[9]"), "The lab failed at labs/count/lab.py:9"),
        (SCRIPT.replace('== "first"', '== "mean"'), "'first' uses the-mean, which lab.toml does not name"),
    ],
)
def test_a_fault_of_the_lab_is_not_put_down_to_a_solution(tmp_path, script, message):
    write_lab(tmp_path, script=script)
    with pytest.raises(LabError, match=message) as caught:
        run_lab(load_course(tmp_path), "count")
    assert caught.value.problem is None


def test_a_logarithmic_plot_refuses_zero(tmp_path):
    write_lab(tmp_path, settings=SETTINGS.replace("plot = {", "plot = { log_y = true,"))
    with pytest.raises(LabError, match="which a log_y plot cannot show"):
        run_lab(load_course(tmp_path), "count")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def mean(values):\n    return 1 / 0", "line 2:\n    return 1 / 0\nZeroDivisionError"),
        ("def mean(values)\n    pass", "line 1:\n    def mean.values.\nSyntaxError"),
        ("def mean(values):\n    raise SystemExit(0)", "SystemExit"),
        ("def mean(values):\n    return mean(values)", "RecursionError"),
        ("from absent import mean", "line 1:\n    from absent import mean\nModuleNotFoundError"),
        ("def average(values):\n    pass", "does not define mean"),
    ],
)
def test_a_fault_of_a_solution_names_it_and_its_line(counting, source, message):
    with pytest.raises(LabError, match=message) as caught:
        run_lab(counting, "count", solutions={"the-mean": source})
    assert caught.value.problem == "the-mean"


@pytest.mark.parametrize(
    "options",
    [
        {"count": 0},
        {"count": 1.5},
        {"count": ""},
        {"step": "nan"},
        {"step": "inf"},
        {"sign": "times"},
        {"n": 1},
    ],
)
def test_a_bad_option_is_refused_by_name(counting, options):
    with pytest.raises(OptionError, match=f"'{next(iter(options))}'"):
        run_lab(counting, "count", **options)
