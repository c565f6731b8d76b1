"""The built-in labs call the solutions that they name, work with any right one, and give none away."""

import ast
import math

import pytest

from grader.labs import load_labs
from grader.labs.run_code import LabError
from tests.support.labs import finals, run_lab

BRIEF = {
    "cliffwalk": {"n": 3, "beta": 0.1},
    "bit-flip": {"n": 3, "cycles": 1},
    # The memory wraps around in the second episode.
    "pendulum-sac": {"episodes": 2, "updates_per_step": 0.05, "capacity": 300},
    "pusher": {"cycles": 1},
}


@pytest.fixture(params=BRIEF)
def lab(request, course):
    return load_labs(course)[request.param]


def run_briefly(course, lab, methods=(), solutions=None):
    return run_lab(course, lab.name, methods, solutions, seeds=1, **BRIEF[lab.name])


def test_every_lab_is_covered_here(course):
    assert list(load_labs(course)) == list(BRIEF)


def test_each_method_calls_each_problem_that_it_names(course, lab):
    for method in lab.payload()["methods"]:
        for slug in method["problems"]:
            with pytest.raises(LabError, match="NotImplementedError") as caught:
                run_briefly(course, lab, [method["id"]], {slug: course.problem(slug).starter})
            assert caught.value.problem == slug


def test_every_accepted_solution_works(course, lab):
    accepted = {slug: list(course.problem(slug).accepted.values()) for slug in lab.problems}
    for turn in range(max(map(len, accepted.values()))):
        solutions = {slug: sources[turn % len(sources)] for slug, sources in accepted.items()}
        results = finals(run_briefly(course, lab, solutions=solutions))
        assert list(results) == [method.id for method in lab.settings.methods]
        assert all(map(math.isfinite, results.values()))


def test_a_run_repeats_exactly_whichever_methods_go_with_it(course, lab):
    last = lab.settings.methods[-1].id
    assert run_briefly(course, lab).curve(last) == run_briefly(course, lab, [last]).curve(last)


def test_no_lab_defines_what_a_problem_asks_for_or_repeats_a_references_line(course, lab):
    def defined(source):
        return {node.name for node in ast.parse(source).body if hasattr(node, "name")}

    def long_statements(source):
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Assign | ast.Return)]
        return {text for node in nodes if node.value and len(text := ast.unparse(node.value)) > 25}

    shipped = "\n".join(lab.payload()["sources"].values())
    for problem in course.problems.values():
        assert not defined(shipped) & defined(problem.starter)
        assert not long_statements(shipped) & long_statements(problem.reference)
