"""Works out the name under which the tests import the solution, whatever its own file is called."""

import ast
from collections import defaultdict
from pathlib import Path, PurePosixPath

from grader.authoring.existing_suite.neighbours import Neighbours, is_library
from grader.authoring.existing_suite.python_file import PythonFile
from grader.authoring.scaffold import Refused
from grader.course.rules import RESERVED_MODULES, is_dotted_name

_ADVICE = "Say which name the students' file has, with --module NAME."


def module_name(tests: PythonFile, solution: PythonFile, neighbours: Neighbours) -> str:
    """Raises Refused unless one name fits best."""
    best = _best([tests], solution, neighbours)
    best = best or _best(neighbours.needs(None).helpers, solution, neighbours)
    best = best or ["solution"] * ("solution" in tests.parameters) or _scripts(tests)
    if len(best) > 1:
        names = " or ".join(f"`{name}`" for name in best)
        raise Refused(f"{tests.path} may import the solution as {names}. {_ADVICE}")
    if not best:
        raise Refused(
            f"{tests.path} does not seem to import anything that {solution.path} defines. {_ADVICE}"
        )
    return best[0]


def _best(files: list[PythonFile], solution: PythonFile, neighbours: Neighbours) -> list[str]:
    taken: dict[str, set[str]] = defaultdict(set)
    guesses = set()
    for found in (found for file in files for found in file.imports):
        is_member = found.is_guess and found.module.rpartition(".")[2] in solution.defined
        if not (is_member or found.module.partition(".")[0] in RESERVED_MODULES):
            taken[found.module] |= found.names
            guesses |= {found.module} if found.is_guess else set()

    def rank(module: str) -> tuple[bool, bool, int] | None:
        names, path = taken[module], neighbours.module_file(module)
        shared = len(names & solution.defined)
        is_its_file = bool(path and path.samefile(solution.path))
        if is_its_file or (module.rpartition(".")[2] == solution.path.stem and module not in guesses):
            return True, True, shared
        if is_library(module):
            fits = shared and (names <= solution.defined or path)
            return (False, False, shared) if fits else None
        if path and _is_helper(path, solution):
            return None
        return (False, bool(shared), shared) if shared or module not in guesses else None

    ranks = {module: place for module in taken if (place := rank(module))}
    return sorted(module for module in ranks if ranks[module] == max(ranks.values()))


def _is_helper(path: Path, solution: PythonFile) -> bool:
    """Rather than the stub that students start from, which need not even parse."""
    try:
        defined = PythonFile.read(path).defined
    except Refused:
        return False
    return bool(defined) and defined.isdisjoint(solution.defined)


def _scripts(tests: PythonFile) -> list[str]:
    """Tests may load a file by its path."""
    texts = (node.value for node in tests.nodes if isinstance(node, ast.Constant))
    paths = (PurePosixPath(text) for text in texts if isinstance(text, str) and text.endswith(".py"))
    return sorted({path.stem for path in paths if is_dotted_name(path.stem)})
