"""Checks that a right solution passes every time, and on a slower machine too."""

import ast
import time
from collections import defaultdict
from collections.abc import Iterator

from grader.authoring.source import definitions, parse
from grader.authoring.verify.findings import Finding, Severity, sound
from grader.course import Problem
from grader.runtimes.native.pool import JudgePool

FEWEST_RUNS, MOST_RUNS, SECONDS_FOR_RUNS = 3, 30, 1.0
SHARE_OF_LIMIT = 0.5

NUMPY_RANDOM = ("np.random", "numpy.random")
GLOBAL_GENERATORS = ("random", *NUMPY_RANDOM)
NEED_A_SEED = {"default_rng", "RandomState", "Random", "SeedSequence", "PCG64"}
NEVER_REPEAT = {"urandom", "uuid1", "uuid4", "SystemRandom", "getpid", "time", "time_ns", "now", "today"}


def varying_results(pool: JudgePool, problem: Problem) -> Iterator[Finding]:
    if pool.faults(problem):  # The reference's check reports them, and nothing can be graded.
        return
    statuses = defaultdict(list)
    start = time.monotonic()
    for run in range(1, MOST_RUNS + 1):
        for test in sound(pool.grade(problem, problem.reference, diagnose=False, shrink=False)).tests:
            statuses[test.id].append(test.status)
        if run >= FEWEST_RUNS and time.monotonic() - start > SECONDS_FOR_RUNS:
            break
    for test_id, seen in statuses.items():
        if len(set(seen)) > 1:
            counts = ", ".join(f"{status} {seen.count(status)}" for status in sorted(set(seen)))
            detail = f"The reference was graded {len(seen)} times: {counts}. Seed every source of randomness."
            yield _about_test(problem, test_id, "has a result that varies between runs", detail)


def unseeded(problem: Problem) -> Iterator[Finding]:
    """Finds the cause of a result that varies too seldom for a few runs to show it."""
    for name, source in problem.tests.items():
        for node in ast.walk(parse(source)):
            if isinstance(node, ast.Call) and _varies(node, seeded=".seed(" in source):
                function = ast.unparse(node.func)
                owner, _, called = function.rpartition(".")
                # A judge's forks share the state of NumPy's global generator, so repeated runs miss it.
                unseen = owner in NUMPY_RANDOM and called not in NEED_A_SEED
                severity: Severity = "error" if unseen else "warning"
                if not problem.isolated:
                    # Shared tests draw from the submission's generators, which start from fixed seeds.
                    if called == "default_rng" or (owner in GLOBAL_GENERATORS and called.islower()):
                        continue
                    severity = "note"
                message = f"{function}() can make a test's result vary between runs"
                detail = "Draw from a generator with a seed, such as np.random.default_rng(0)."
                yield Finding(problem.folder / name, message, node.lineno, detail, severity)


def _varies(call: ast.Call, seeded: bool) -> bool:
    owner, _, name = ast.unparse(call.func).rpartition(".")
    if owner.startswith("solution"):
        return False
    if name in NEED_A_SEED:
        return not call.args and not call.keywords
    if owner in GLOBAL_GENERATORS:
        return not seeded and name.islower()
    module = owner.partition(".")[0]
    return module == "secrets" or (name in NEVER_REPEAT and module in ("os", "uuid", "time", "datetime"))


def near_time_limit(pool: JudgePool, problem: Problem) -> Iterator[Finding]:
    limit = problem.limits.cpu_seconds
    spent = pool.cpu_seconds(problem, problem.reference)
    if max(spent.values(), default=0) > SHARE_OF_LIMIT * limit:
        # One slow run may be the machine's doing.
        again = pool.cpu_seconds(problem, problem.reference)
        spent = {test_id: min(seconds, again.get(test_id, seconds)) for test_id, seconds in spent.items()}
    for test_id, seconds in spent.items():
        if seconds > SHARE_OF_LIMIT * limit:
            message = f"takes the reference near its time limit: {seconds:.2f} s of {limit:g} s"
            detail = "Make the test smaller, or raise cpu_seconds under [limits] in problem.toml."
            yield _about_test(problem, test_id, message, detail)


def _about_test(problem: Problem, test_id: str, message: str, detail: str) -> Finding:
    file = "test_secret.py" if test_id.startswith("secret/") else "test_hidden.py"
    name = test_id.removeprefix("secret/")
    nodes = definitions(parse(problem.tests[file]))
    line = next((node.lineno for found, node in nodes if found == name.replace("::", ".")), None)
    return Finding(problem.folder / file, f"{name} {message}", line, detail)
