"""What the debugger records, in real Pyodide: steps, values and limits. The code is model-written."""

from textwrap import dedent

import pytest

from tests.support.debugger import Recording, changes, parts, texts

pytestmark = pytest.mark.slow

TREE = """\
    import numpy as np
    class Tree:
        def __init__(self, size):
            self.tree = np.zeros(size)
        def put(self, index, value):
            self.tree[index] = value
            return self.total()
        def total(self):
            return self.tree.sum()
"""


def test_steps_follow_the_calls_and_lines_of_the_file_and_the_script(python):
    recording = Recording(python, TREE, "tree = Tree(4)\ntree.put(1, 2.5)")
    first = recording.ending["call"][1]
    assert [step[:4] for step in recording.steps[first - 1 :]] == [
        ("line", 2, 0, "<module>"),
        ("call", 5, 1, "Tree.put"),
        ("line", 6, 1, "Tree.put"),
        ("line", 7, 1, "Tree.put"),
        ("call", 8, 2, "Tree.total"),
        ("line", 9, 2, "Tree.total"),
        ("return", 9, 2, "Tree.total"),
        ("return", 7, 1, "Tree.put"),
        ("end", 2, 0, "<module>"),
    ]
    assert recording.snapshots[recording.index("return", 7)]["returned"] == {"text": "2.5", "type": "float64"}
    assert recording.ending["reason"] == "finished"


@pytest.mark.parametrize(("size", "index"), [(4, 1), (500_000, 333_333)])
def test_an_attributes_changed_element_is_shown_wherever_it_is(python, size, index):
    recording = Recording(python, TREE, f"Tree({size}).put({index}, 2.5)")
    tree = parts(recording.variables("line", 7)["self"], "attributes")[".tree"]
    assert (tree["shape"], tree["dtype"], tree["changes"]) == (f"({size},)", "float64", 1)
    assert changes(tree) == {f"[{index}]": ("0.0", "2.5")}
    assert len(tree["items"]) < 70
    later = parts(recording.variables("return", 7)["self"], "attributes")[".tree"]
    assert parts(later)[f"[{index}]"] == {"text": "2.5"}


def test_the_elements_that_a_line_reads_are_given_unless_a_name_may_mean_something_else(python):
    code = """\
        def f(values, i):
            pair = values[2 * i] + values[-1]
            doubled = [values[i] for i in range(2)]
            return values[10**6]
    """
    recording = Recording(python, code, "f(list(range(5000)), 1234)")
    read = [recording.snapshots[recording.index("line", line)]["elements"] for line in (2, 3, 4)]
    assert [[(source, value["text"]) for source, value in line] for line in read] == [
        [("values[2 * i]", "2468"), ("values[-1]", "4999")],
        [],
        [],
    ]


@pytest.mark.parametrize(
    ("start", "statement", "expected"),
    [
        ("[0] * 5000", "x[2500] = 7", {"[2500]": ("0", "7")}),
        ("[0] * 5000", "x.append(7)", {"[5000]": (None, "7")}),
        ("{'a': 1, 'b': 2}", "x['b'] = 3; x['c'] = 4", {"['b']": ("2", "3"), "['c']": (None, "4")}),
        ("dict.fromkeys(range(900), 0)", "x[450] = 1", {"[450]": ("0", "1")}),
        ("dict.fromkeys(range(900), 0)", "del x[0]", {}),
        ("bytearray(2)", "x[1] = 3", {"[1]": ("0", "3")}),
        ("{1, 2}", "x.add(3)", {"": (None, "3")}),
        ("deque([1, 2], maxlen=2)", "x.append(3)", {"[0]": ("1", "2"), "[1]": ("2", "3")}),
        ("np.array([np.nan, 1.0])", "x[1] = 2", {"[1]": ("1.0", "2.0")}),
        ("np.array([0.3])", "x[0] = 0.1 + 0.2", {"[0]": ("0.3", "0.30000000000000004")}),
        ("np.array(['a', 'b'])", "x[0] = 'c'", {"[0]": ("'a'", "'c'")}),
        ("np.array([None, 1])", "x[0] = 5", {"[0]": ("None", "5")}),
    ],
)
def test_changed_items_are_marked_with_what_they_were(python, start, statement, expected):
    code = f"import numpy as np; from collections import deque\ndef f():\n    x = {start}\n    {statement}"
    assert changes(Recording(python, code, "f()").variables()["x"]) == expected


def test_an_array_of_several_dimensions_has_rows(python):
    code = "import numpy as np\ndef f():\n    x = np.zeros((2, 300, 400), np.int8)\n    x[1, 150, 200] = 9"
    x = Recording(python, code, "f()").variables()["x"]
    assert (x["shape"], x["dtype"]) == ("(2, 300, 400)", "int8")
    assert changes(parts(x, "rows")["[1, 150]"]) == {"[200]": ("0", "9")}


def test_values_of_every_usual_kind_are_shown(python):
    code = """\
        import dataclasses, enum, fractions, typing, collections
        LIMIT, UNUSED = 3, 4
        Colour = enum.Enum("Colour", "RED")
        class Pair(typing.NamedTuple):
            left: int
        @dataclasses.dataclass(slots=True)
        class Point:
            x: int
        def f():
            pair, point, colour, half = Pair(1), Point(LIMIT), Colour.RED, fractions.Fraction(1, 2)
            recent = collections.OrderedDict(a=1, b=2)
            recent.move_to_end("a")
            loop = []
            loop.append(loop)
            huge, long = 10**100_000, "ab" * 10**6
    """
    found = Recording(python, code, "f()").variables()
    assert parts(found["pair"], "attributes")[".left"]["text"] == "1"
    assert parts(found["point"], "attributes")[".x"]["text"] == found["LIMIT"]["text"] == "3"
    assert (found["colour"]["text"], found["half"]["text"]) == ("Colour.RED", "Fraction(1, 2)")
    assert list(parts(found["recent"])) == ["['b']", "['a']"]
    assert texts(found["loop"]) == ["<the list that holds this>"]
    assert found["huge"]["text"] == "<an integer of 332,193 bits>"
    assert found["long"]["text"].endswith("… (2,000,000 long)")
    assert "UNUSED" not in found


def test_an_exception_is_a_step_and_only_an_uncaught_one_is_pointed_to(python):
    code = """\
        def get(items):
            return items[3]
        def f(again):
            try:
                get([])
            except IndexError:
                print("caught", end="")
            try:
                return again and get([1])
            finally:
                done = True
    """
    assert Recording(python, code, "f(False)").ending["uncaught"] is None
    recording = Recording(python, code, "f(True)")
    raised = recording.index("exception", 2, nth=1)
    assert recording.ending["uncaught"] == raised
    assert recording.snapshots[raised]["exception"] == "IndexError: list index out of range"
    assert "return" not in [step.kind for step in recording.steps]
    assert recording.output[0] == [recording.index("line", 8), "caught"]


def test_a_generator_yields_and_resumes(python):
    recording = Recording(python, "def g():\n    yield 1\n    yield None", "for x in g():\n    pass")
    kinds = [step.kind for step in recording.steps if step.name == "g"]
    assert kinds == ["call", "line", "yield", "resume", "line", "yield", "resume", "return"]
    assert "exception" not in [step.kind for step in recording.steps]


def test_a_program_reads_its_input_and_ends_with_its_variables(python):
    recording = Recording(python, "a = int(input())\nprint(a)\na += 1", stdin="4\n")
    assert [step[:2] for step in recording.steps] == [("line", 1), ("line", 2), ("line", 3), ("end", 3)]
    assert recording.variables("end") == {"a": {"text": "5", "type": "int", "changed": True, "was": "4"}}
    assert recording.output == [[2, "4\n"]]


def test_recording_runs_none_of_the_students_code_and_changes_nothing(python):
    code = """\
        import collections, random, numpy as np
        calls = []
        def spy(name):
            return lambda *_: calls.append(name) or 0
        NAMES = "repr str len iter getitem getattr getattribute eq bool float index array_finalize".split()
        SPIES = {f"__{name}__": spy(name) for name in NAMES} | {"size": property(spy("size"))}
        class Gone:
            def __del__(self):
                print("gone")
        def f(rng):
            kinds = object, list, dict, tuple, float, str, Exception
            spies = [type("Spy", (kind,), SPIES)() for kind in kinds]
            view = np.zeros(2).view(type("Spy", (np.ndarray,), SPIES))
            first, error = spies[0], ValueError(spies[0])
            pairs, squares, table = zip("ab", "cd"), (n * n for n in range(3)), collections.defaultdict(int)
            total = first.size + table[1] + spies[1][0]
            gone, grown = Gone(), np.zeros(2)
            gone = None
            grown.resize(3)
            print(list(pairs), list(squares), table, calls, np.geterr())
            return rng.random(), random.random(), np.random.rand()
    """
    script = "f(np.random.default_rng())"
    plain = python.scratch(dedent(code), script)
    assert plain.startswith("gone\n[('a', 'c'), ('b', 'd')] [0, 1, 4]") and "Traceback" not in plain
    assert Recording(python, code, script).printed == plain


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("while True: pass", "steps"),
        ("while True:\n        try: print('x' * 999)\n        except BaseException: pass", "steps"),
        ("return f()", "recursion"),
        ("import sys; sys.setrecursionlimit(10**6); return f()", "recursion"),
        ("import time; time.sleep(1000)", "time"),
        ("import sys; sys.settrace(None)\n    return 1", "untraced"),
        ("class M(type): __hash__ = None\n    a = M('A', (), {})()\n    b = [a] * 2", "finished"),
        ("class A:\n        def __repr__(_): return max(iter(int, 1))\n    a = A()", "finished"),
        ("a = [1]\n    for _ in range(400): a = [a] * 400", "finished"),
        (
            "import numpy; a = numpy.broadcast_to(1.0, (10**4, 10**4)); b = a[:9] + 1\n    c = a[0, 0] + 1",
            "finished",
        ),
    ],
)
def test_a_recording_is_bounded(python, body, reason):
    recording = Recording(python, f"def f():\n    {body}", "f()")
    assert recording.ending["reason"] == reason
    assert len(recording.steps) <= 50_000 and len(recording.printed) < 20_100
    assert recording.size < 20e6
    assert python.scratch("", "1 + 1") == "2\n"


def test_the_search_for_the_last_call_ends_at_an_endless_one(python):
    recording = Recording(python, "def f(n):\n    while n: pass", "f(0)\nf(1)\nf(0)", seek=True)
    assert recording.ending["reason"] == "time"
    assert recording.ending["call"] == [2, recording.index("call", nth=1)]


def test_recursion_that_python_allows_is_recorded_to_its_end(python):
    recording = Recording(python, "def f(n):\n    return n and 1 + f(n - 1)", "f(950)")
    assert (recording.ending["reason"], recording.printed) == ("finished", "950\n")


def test_a_later_window_compares_with_the_steps_before_it(python):
    code = """\
        def spin():
            for _ in range(2000):
                pass
        def f():
            x = 1
            x += spin() or 1
            return x
    """
    whole = Recording(python, code, "f()")
    calling, wanted = whole.index("line", 6), whole.index("line", 7)
    assert wanted not in whole.snapshots
    again = Recording(python, code, "f()", window=[wanted - 3, [calling]], watch_from=None)
    assert again.steps == whole.steps and min(again.snapshots) == wanted - 3
    assert again.variables("line", 7)["x"] == {"text": "2", "type": "int", "changed": True, "was": "1"}


def test_the_last_call_is_found_past_the_limit_and_can_be_recorded_alone(python):
    script = "tree = Tree(4)\nfor _ in range(20_000):\n    _ = tree.put(1, 2.5)\ntree.total()"
    whole = Recording(python, TREE, script, seek=True)
    number, step = whole.ending["call"]
    assert whole.ending["cut"] and step is None
    last = Recording(python, TREE, script, seek=True, skip=number)
    assert [step[:2] for step in last.steps] == [("call", 8), ("line", 9), ("return", 9), ("end", 4)]
    assert texts(parts(last.variables()["self"], "attributes")[".tree"]) == ["0.0", "2.5", "0.0", "0.0"]
