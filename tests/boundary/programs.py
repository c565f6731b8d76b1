"""Writes random programs that use generated/solution.py, and turns what they observe into a suite.

Each step is run on the real module as soon as it is drawn. Its value or exception becomes an assertion.
"""

import random
from dataclasses import replace
from textwrap import indent

from tests.boundary.suites import Suite, import_code, read

REFERENCE = read("generated/solution.py")
PRELUDE = read("generated/prelude.py")

# Sets hold only small integers, whose order is the same in every process.
KEYS = ["None", "True", "0", "-7", "2**64 + 1", "2.5", "''", "'é😀'", "b'\\0x'", "(1, 'a')", "frozenset({1})"]
KEYS += ["1 - 2j", "Fraction(-1, 3)", "Decimal('1.10')", "dt.date(2020, 2, 29)", "range(1, 9, 2)"]
SCALARS = [*KEYS, "False", "-0.0", "float('nan')", "float('inf')", "dt.time(1, 2)", "dt.timedelta(-1, 2)"]
SCALARS += ["dt.datetime(2001, 2, 3, 4, tzinfo=dt.UTC)", "np.float32(0.1)", "np.int64(3)", "np.True_"]
SCALARS += ["np.complex128(1j)"]
FLAT = ["{1, 2}", "bytearray(b'ab')", "Counter('abca')", "np.arange(6.0).reshape(2, 3).T", "np.zeros((0, 2))"]
FLAT += ["np.array(['a', 'bc'])", "np.array([1j, 2])", "np.array([1, 2], 'int8')", "np.array([True])"]
NESTED = ["[]", "[<data>, <data>]", "(<data>,)", "{<key>: <data>, <key>: <data>}", "deque([<data>], 3)"]
NESTED += ["defaultdict(list, a=<data>)", "Point(<data>, <data>)"]

# A word in angle brackets is replaced by one of its choices.
WORDS = {
    "key": KEYS,
    "data": SCALARS + FLAT + NESTED,
    "n": ["-2", "-1", "0", "1", "2", "3"],
    "i": ["0", "1", "2"],
    "v": ["u", "v", "w"],
    "box": ["a", "b"],
    "name": ["'x'", "'y'", "'size'"],
    "arithmetic": ["+", "-", "*", "//", "@"],
    "compare": ["==", "!=", "<", "<=", ">", ">="],
    "function": ["abs", "bool", "hash", "len", "list", "repr", "str", "sum", "int"],
    "error": ["KeyError", "ValueError", "np.linalg.LinAlgError", "solution.Jam"],
    "callback": [
        "lambda x: x",
        "lambda x: [x, <data>]",
        "lambda x: throw(<error>(<key>))",
        "spy",
        "spy.note",
    ],
    "list": ["xs", "ys", "table['xs']"],
}
SET_UP = """\
u, v, w = solution.Vector(1, 2), solution.Vector(0, 0), solution.Vector(1, 2)
a, b, spy = solution.Box(), solution.Box(), Spy()
stream = a.stream(-9)
xs, ys, array = [1], [2, 3], np.zeros(3)
table = {"xs": xs}
solution.SCALE = 2"""

STEPS = {
    "calls": [
        "solution.same(<data>)",
        "solution.describe(<data>)",
        "solution.gather(<data>, <data>, key=<data>)",
        "solution.pair(<data>, <key>)",
        "solution.same(<v>) is <v>",
        "solution.same(<n>, <n>)",
        "solution.adder(<n>)(<n>)",
    ],
    "attributes": [
        "setattr(<box>, <name>, <data>)",
        "getattr(<box>, <name>)",
        "delattr(<box>, <name>)",
        "hasattr(<box>, <name>)",
        "<box>.x = <v>",
        "<v>.x = <n>",
        "solution.SCALE = <n>",
        "solution.scaled(<n>)",
    ],
    "operators": [
        "<v> <arithmetic> <v>",
        "<v> <arithmetic> <n>",
        "<n> <arithmetic> <v>",
        "<v> <compare> <v>",
        "<v> = <v> - <v>",
        "<v> += <v>",
        "-<v>",
        "<function>(<v>)",
        "<v>[<n>]",
        "<n> in <v>",
        "sorted([u, v, w])",
        "isinstance(<v>, (solution.Box, solution.Vector))",
    ],
    "iteration": [
        "stream = <box>.stream(<n>)",
        "next(stream)",
        "list(islice(stream, <i>))",
        "stream.send(<key>)",
        "(stream.close(), next(stream, None), (stream := <box>.stream(-9)) is None)",
        "solution.take(count(<n>), <i>)",
    ],
    "exceptions": [
        "solution.fail(<error>, <key>)",
        "solution.rescue(<callback>, <data>)",
        "with <box>: <box>.items.append(<n>)",
        "with <box>: solution.fail(<error>, <key>)",
    ],
    "callbacks": [
        "solution.apply(<callback>, <data>)",
        "solution.apply(lambda x: x + <v>, <v>)",
        "solution.apply(lambda x: solution.apply(<callback>, x), <data>)",
        "solution.visit(spy, <data>)",
        "<box>.listener = <callback>",
        "<box>.put(<data>)",
    ],
    "writes": [
        "<box>.items.append(<data>)",
        "<box>.items.pop()",
        "<box>.items[<n>] = <data>",
        "<box>.table[<key>] = <data>",
        "<box>.table['rows'][<i>].append(<n>)",
        "<box>.weights[<i>] = <n>",
        "<box>.weights *= <n>",
        "<box>.tally[<i>] += <n>",
        "<box>.show()",
    ],
}
STEPS_THAT_CHANGE_ARGUMENTS = [
    "solution.push(<list>, <data>)",
    "solution.move(<list>, <list>)",
    "solution.turn(<list>) is <list>",
    "solution.store(table, 'xs', <list>)",
    "solution.shift(array[<i>:], <n>)",
    "<box>.items = <list>",
    "<box>.weights = array",
    "<list>.append(<n>)",
    "<list> = [<n>]",
    "(xs, ys, table, array, table['xs'] is xs)",
]
LAST_STEPS = ["(a.show(), b.show(), u, v, w)", "(spy.seen, spy.mark, xs, ys, table, array)"]


def expand(template, rng):
    for word, choices in WORDS.items():
        before, found, after = template.partition(f"<{word}>")
        if found:
            return expand(before + rng.choice(choices) + after, rng)
    return template


def is_expression(step):
    try:
        compile(step, "step", "eval")
    except SyntaxError:
        return False
    return True


def observe(step, names):
    """Run a step, and give the lines of a test that expect the same of it."""
    try:
        if is_expression(step):
            return f"assert view({step}) == {eval(f'view({step})', names)!r}"
        exec(step, names)
    except Exception as error:
        expected = names["view_error"](error)
        return f"with raising({expected!r}):\n    {step}"
    return step


def write_test(seed, groups, length):
    rng = random.Random(seed)
    names = {"solution": import_code(REFERENCE)}
    exec(f"{PRELUDE}\n{SET_UP}", names)
    steps = [expand(rng.choice(rng.choice(groups)), rng) for _ in range(length)]
    body = "\n".join([SET_UP, *(observe(step, names) for step in steps + LAST_STEPS)])
    return f"\n\ndef test_seed_{seed}(solution):\n{indent(body, '    ')}\n"


def generate(name, seeds, groups, length=50):
    return Suite(name, PRELUDE + "".join(write_test(seed, groups, length) for seed in seeds), REFERENCE)


def generate_all(first_seed=0, programs=8):
    """One suite for each kind of step, so that a failure is easy to place, and two that mix them."""
    seeds = range(first_seed, first_seed + programs)
    groups = list(STEPS.values())
    suites = [generate(name, seeds[:2], [steps]) for name, steps in STEPS.items()]
    changing = generate("changed_arguments", seeds, groups + [STEPS_THAT_CHANGE_ARGUMENTS] * 4)
    changing = replace(changing, settings="[submission]\nmay_change_arguments = true\n")
    return [*suites, generate("mixed", seeds, groups), changing]
