"""Tells a student's answer from the files that came with it."""

import re
from collections import defaultdict
from pathlib import PurePath

from grader.authoring.batch.archive import Unreadable
from grader.authoring.batch.lms import Student, name_as_saved
from grader.authoring.batch.submissions import Batch, Submission
from grader.authoring.source import definitions, is_public, parse
from grader.course import Problem
from grader.course.problem import TEST_FILES
from grader.judge.submission.notebook import HEADING

_TEST_FILE = re.compile(r"test_.*|.*_test|conftest")


class Chooser:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._stem = PurePath(problem.filename).stem.lower()
        given = {name: content for name, content in problem.provided.items() if name.endswith(".py")}
        self._given_stems = {PurePath(name).stem.lower() for name in (*given, *TEST_FILES)}
        sources = [content.decode("utf-8-sig", errors="replace") for content in given.values()]
        self._given_words = [
            source.split() for source in (*sources, *problem.tests.values()) if source.split()
        ]
        self._definition = _any_definition(problem)

    def choose(self, batch: Batch) -> Batch:
        """For one folder or archive, which may be one student's or a whole class's. Raises Unreadable."""
        answers = set(self._answers(batch.submissions))
        nothing = f"Only copies of provided files or tests were handed in, and no {self._problem.filename}."
        if not answers and not any(file.student for file in batch.submissions):
            raise Unreadable(nothing)
        have_a_row = {None, *(file.student for file in answers)}
        chosen = Batch(ignored=batch.ignored)
        for file in batch.submissions:
            if file in answers:
                chosen.submissions.append(file)
            elif file.student in have_a_row:
                chosen.not_answers.append(file.file)
            else:
                have_a_row.add(file.student)
                chosen.submissions.append(Submission(file.file, file.student, error=nothing))
        return chosen

    def likeliest(self, files: list[Submission]) -> list[Submission]:
        """Of one student's files. There are several only if nothing tells them apart."""
        preferences = [self._defines_answer, lambda file: not self._is_starter(file), self._is_named]
        if self._problem.submission.module != "solution":
            preferences.insert(0, lambda file: self._is_named(file) and not self._is_starter(file))
        for preferred in preferences:
            files = [*filter(preferred, files)] or files
        return files

    def _answers(self, files: list[Submission]) -> list[Submission]:
        own = [file for file in files if not self._is_given(file)]
        # A folder of many students' answers may well hold a solution.py.
        if self._problem.submission.module == "solution":
            return own
        groups: dict[Student | PurePath, list[Submission]] = defaultdict(list)
        for file in own:
            groups[file.student or PurePath(file.file).parent].append(file)
        kept = set()
        for group in groups.values():
            if group[0].student:
                kept.update(self.likeliest(group))
            elif any(map(self._is_named, group)):
                # Nothing says whose files a plain folder holds, so whatever could be an answer stays.
                kept.update(file for file in group if self._is_named(file) or self._could_answer(file))
            else:
                kept.update(group)
        return [file for file in own if file in kept]

    def _is_given(self, file: Submission) -> bool:
        """A provided file or a test file, by its name or its text. The course's own is used in its place."""
        stem = _stem(file)
        is_test = not self._problem.isolated and _TEST_FILE.fullmatch(stem) is not None
        by_name = stem != self._stem and (is_test or stem in self._given_stems)
        return (by_name and not self._defines_answer(file)) or file.code.split() in self._given_words

    def _is_named(self, file: Submission) -> bool:
        return _stem(file) == self._stem

    def _is_starter(self, file: Submission) -> bool:
        return file.error is None and HEADING.sub("", file.code).split() == self._problem.starter.split()

    def _defines_answer(self, file: Submission) -> bool:
        return bool(self._definition and self._definition.search(file.code))

    def _could_answer(self, file: Submission) -> bool:
        return not self._definition or file.error is not None or self._defines_answer(file)


def _stem(file: Submission) -> str:
    return name_as_saved(PurePath(file.file)).stem.lower()


def _any_definition(problem: Problem) -> re.Pattern[str] | None:
    """Finds a function or class that the starter asks for. None if an answer need not have one."""
    try:
        names = [
            name for name, _ in definitions(parse(problem.starter)) if is_public(name) and "." not in name
        ]
    except SyntaxError:
        return None
    if problem.is_program or not names:
        return None
    return re.compile(rf"^(?:async +)?(?:def|class) +(?:{'|'.join(names)})\b", re.MULTILINE)
