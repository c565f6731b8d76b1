"""A tiny course for the server's tests. Each problem asks for `double`, and has four tests of one point."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

RIGHT = "def double(x):\n    return x + x\n"
SQUARE = "def double(x):\n    return x * x\n"
"""Earns half."""
UNSIGNED = "def double(x):\n    return 2 * abs(x)\n"
"""Earns three quarters."""
INVALID = "def double(x)\n"
ENDLESS = "def double(x):\n    while True:\n        pass\n"
ADVICE = "You squared the number. Add it to itself."

HIDDEN = '''\
from grader.testing import expect


def test_zero(solution):
    """Zero stays zero."""
    expect(solution.double(0), 0)


def test_two(solution):
    """Two makes four."""
    expect(solution.double(2), 4)


def test_negative(solution):
    """A negative number stays negative."""
    expect(solution.double(-3), -6)
'''
SECRET = '''\
def test_unseen(solution):
    """A number that nobody has seen."""
    assert solution.double(7919) == 15838
'''


def slow(seconds: float) -> str:
    """A right solution whose last test keeps a judge for that long."""
    return f"import time\n\n\ndef double(x):\n    time.sleep({seconds} if x > 100 else 0)\n    return x + x\n"


def days_from_now(days: float) -> str:
    return (datetime.now(UTC) + timedelta(days=days)).isoformat(timespec="seconds")


def write_course(
    root: Path, settings: str = "", slugs: tuple[str, ...] = ("double",), seconds: float = 2
) -> Path:
    """`settings` is added to course.toml, and `seconds` is each test's limit."""
    files = {
        "course.toml": f'title = "Sums"\ntimezone = "America/Chicago"\nshow_solutions = true\n{settings}'
    }
    for slug in slugs:
        files |= {
            f"problems/{slug}/problem.toml": f"limits.cpu_seconds = {seconds}\n",
            f"problems/{slug}/statement.md": f"# Problem {slug}\n\nReturn twice `x`.\n",
            f"problems/{slug}/starter.py": "def double(x):\n    raise NotImplementedError\n",
            f"problems/{slug}/test_hidden.py": HIDDEN,
            f"problems/{slug}/test_secret.py": SECRET,
            f"reference/{slug}/solution.py": "def double(the_reference):\n    return 2 * the_reference\n",
            f"reference/{slug}/mistakes/square.py": f'"""{ADVICE}"""\n\n\ndef double(x):\n    return x**2\n',
        }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def replace_in(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
