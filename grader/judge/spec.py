"""What a runtime tells the judge about a problem. All of it is JSON."""

from typing import NotRequired, TypedDict

HIDDEN, SECRET, REFERENCE = "test_hidden.py", "test_secret.py", "solution.py"


class Rules(TypedDict, total=False):
    """How a submission is run, where that differs from the usual. Its own process is told all of this."""

    module: str
    """The name under which shared tests import it."""
    shared: bool
    """Whether the tests run in its process: `isolated = false`."""
    is_program: bool
    is_script: bool
    """Whether the reference acts when it is imported, so that a shared test may import it to run it."""
    writes_files: bool
    """Whether shared tests get a file system in memory."""
    forbid: list[str]
    packages: list[str]
    """The top-level modules of the problem's packages, and of all that those need."""
    named_packages: list[str]
    """Those of the packages that the problem names."""
    pytest_plugins: list[str]
    provided_modules: list[str]
    folder: str
    """Where the runtime has put the provided files."""
    search_path: list[str]
    """Where it has put the packages, unless they can be imported already."""


class Spec(TypedDict):
    slug: str
    version: str
    cpu_seconds: float
    memory_mib: int
    may_change_arguments: NotRequired[bool]
    rules: NotRequired[Rules]
    files: dict[str, str]
    """The test files, and with secret tests the reference, by name."""


class Fault(TypedDict):
    """Something that a test cannot do through `solution`."""

    file: str
    line: int
    text: str
    """What it is, and the remedy."""
    detail: str
    """How the reference failed."""


class Profile(TypedDict):
    """What the reference did when the tests ran on it. A submission is trusted no further."""

    classes: list[str]
    """The names of the classes of which it sent objects."""
    data_only: list[str]
    """The functions, methods and attributes that gave nothing but plain data."""
    habits: list[str]
    """Values of `trust.Habit`."""
    failed: list[str]
    """The tests that it did not pass."""
    faults: dict[str, Fault]
    """By test id."""
    warnings: list[Fault]
    """Tests that check less than they seem to."""
    test_seconds: NotRequired[int]
    """How long an isolated test's own code may run, for one example."""
