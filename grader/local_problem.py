"""A problem as plain `pytest` meets it: its rules, its provided files, and the code under test."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType

from grader.course.files import read_table, read_text
from grader.course.load import CourseSettings
from grader.course.problem import load_problem
from grader.judge.provided import OwnModules, Provided
from grader.judge.shared.importer import Importer
from grader.judge.submission.loader import MemoryLoader, lazy_module
from grader.problem_spec import rules_of
from grader.provided_folders import ProvidedFolders


class LocalProblem:
    """Raises CourseError. `chosen` is the file to test, if not the reference."""

    def __init__(self, folder: Path, chosen: Path | None) -> None:
        root = folder.parents[1].resolve()
        self.problem = load_problem(root, folder.name, read_table(root / "course.toml", CourseSettings))
        self.rules = rules_of(self.problem)
        self.reference_path = self.problem.reference_folder / "solution.py"
        self.path = chosen or self.reference_path
        self.code = read_text(self.path)
        self._folders = ProvidedFolders()
        if self.problem.provided:
            self.rules["folder"] = str(self._folders.folder_of(self.problem))
        self._provided = Provided(self.rules)
        self._submission = OwnModules([self.problem.submission.module])

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """While entered, tests find the provided files, and shared ones can import the submission."""
        with ExitStack() as stack:
            stack.enter_context(self._provided.in_use())
            if not self.problem.isolated:
                stack.enter_context(self._submission.in_use())
                importer = Importer(self.rules, refuses_others=False)
                importer.add_submission(self._loader())
                sys.meta_path.insert(0, importer)
                stack.callback(sys.meta_path.remove, importer)
            yield

    def shared_module(self) -> ModuleType:
        name = self.problem.submission.module
        return lazy_module(name, self._loader()) if self.problem.is_program else importlib.import_module(name)

    def close(self) -> None:
        self._folders.close()

    def _loader(self) -> MemoryLoader:
        return MemoryLoader(compile(self.code, str(self.path), "exec", dont_inherit=True), self.code)
