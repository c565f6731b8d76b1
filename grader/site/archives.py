"""The zip files in which a page gets provided files, packages and an exercise's instructions.

Each is named by its content, so problems share what they have in common and a browser fetches it once.
No author's file has an address of its own, at which a file host would serve HTML as a page of the site.
"""

import hashlib
from functools import cache

from grader.course import Problem
from grader.course.packages import Package
from grader.problem_spec import package_contents, zipped
from grader.site.instructions import instruction_files
from grader.site.resource import PRIVATE_IMMUTABLE, Resource, resource

ARCHIVES = "files/"
_LARGE = 256 * 1024
"""A provided file of more bytes has its own archive, so that the small ones need not wait for it."""


class Archive:
    def __init__(self, contents: dict[str, bytes]) -> None:
        self._contents = contents
        digests = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
        self.path = f"{ARCHIVES}{hashlib.sha256(ascii(digests).encode()).hexdigest()[:20]}.zip"

    def resource(self) -> Resource:
        return resource(self.path, zipped(self._contents), PRIVATE_IMMUTABLE)


class ProblemArchives:
    def __init__(self, problem: Problem) -> None:
        small = [name for name, content in problem.provided.items() if len(content) <= _LARGE]
        large = [[name] for name, content in problem.provided.items() if len(content) > _LARGE]
        self.provided: dict[str, Archive] = {}
        """By the name of each provided file, the archive that holds it."""
        for names in [small, *large]:
            archive = Archive({f"provided/{name}": problem.provided[name] for name in names})
            self.provided |= dict.fromkeys(names, archive)
        packages = [] if problem.server_only_packages else map(_package_archive, problem.packages)
        self.for_python = [*dict.fromkeys(self.provided.values()), *packages]
        self.instructions = Archive(instruction_files(problem))
        self.all = [*self.for_python, self.instructions]


@cache
def _package_archive(package: Package) -> Archive:
    return Archive(package_contents(package))
