"""A small course for the pages' tests, and `grader site` as its users run it."""

import subprocess
import sys
from textwrap import dedent

STARTER = "import numpy as np\n\n\ndef shares(x):\n    raise NotImplementedError\n"
RIGHT = "import numpy as np\n\n\ndef shares(x):\n    return x / np.sum(x)\n"
BY_MAXIMUM = "def shares(x):\n    return x / max(x)\n"
ENDLESS = "def shares(x):\n    while True:\n        pass\n"

FILES = {
    "course.toml": """
        title = "Arrays <b>101</b>"
        summary = "Small sums."
        show_solutions = true
        timezone = "UTC"
        tracks = [{ id = "first", title = "Warm-up" }, { id = "second", title = "Onward" }]
    """,
    "problems/shares/problem.toml": """
        difficulty = "easy"
        track = "first"
        hints = ["Add up $x_i$ first.", "Then divide."]
        limits = { cpu_seconds = 20 }
    """,
    "problems/shares/statement.md": r"""
        # Shares of a whole

        Return $x_i / \sum_j x_j$. <script>window.injected = true</script>

        ![A pie](pie.svg)

        ```pycon
        >>> shares(np.array([1.0, 3.0]))
        array([0.25, 0.75])
        ```
    """,
    "problems/shares/pie.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>',
    "problems/shares/starter.py": STARTER,
    "problems/shares/test_hidden.py": '''
        import numpy as np

        from grader.testing import expect


        def test_one(solution):
            """One part is the whole."""
            expect(solution.shares(np.array([4.0])), [1.0])


        def test_three(solution):
            """Three parts add up to 1."""
            expect(solution.shares(np.array([0.0, 1.0, 3.0])), [0, 0.25, 0.75])
    ''',
    "problems/shares/test_secret.py": '''
        import numpy as np

        from grader.testing import expect


        def test_unseen(solution):
            """Parts that nobody has seen."""
            only_in_the_secret_test = np.array([7.0, 1.0])
            expect(solution.shares(only_in_the_secret_test), [0.875, 0.125])
    ''',
    "reference/shares/solution.py": """
        def shares(x):
            only_in_the_reference = x.sum()
            return x / only_in_the_reference
    """,
    "reference/shares/explanation.md": "Broadcasting does the rest.",
    "reference/shares/accepted/loop.py": """
        def shares(x):
            return [only_in_the_accepted / sum(x) for only_in_the_accepted in x]
    """,
    "reference/shares/mistakes/maximum.py": '''
        """You divided by the largest part. Divide by `x.sum()`."""


        def shares(x):
            only_in_the_mistake = x.max()
            return x / only_in_the_mistake
    ''',
    "problems/double/problem.toml": 'difficulty = "hard"\ntrack = "second"',
    "problems/double/statement.md": "# Twice as much\n\nReturn twice `x`.",
    "problems/double/starter.py": "def double(x):\n    raise NotImplementedError\n",
    "problems/double/test_hidden.py": '''
        def test_double(solution):
            """Two and two make four."""
            assert solution.double(2) == 4
    ''',
    "reference/double/solution.py": "def double(x):\n    return 2 * x\n",
    "labs/pie/description.md": "Watch a share shrink.",
    "labs/pie/lab.toml": """
        title = "A shrinking slice"
        problems = ["shares"]
        methods = [
          { id = "plain", label = "Plain" },
          { id = "twice", label = "Twice", problems = ["double"] },
        ]
        plot = { x = "Parts", y = "Share" }
    """,
    "labs/pie/lab.py": """
        import numpy as np

        from grader.labs import Point


        def run(trial):
            for parts in (1, 2, 8):
                yield Point(parts, float(trial.solution("shares").shares(np.ones(parts))[0]), parts / 8)
    """,
}


def write_course(folder, **assignment):
    """With keyword arguments, the problem `double` is in an assignment that has those keys."""
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n").rstrip() + "\n")
    if assignment:
        keys = "".join(f"{key} = {value}\n" for key, value in assignment.items())
        with (folder / "course.toml").open("a") as settings:
            settings.write(f'[[assignments]]\nid = "homework"\nproblems = ["double"]\n{keys}')
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def grader_site(*arguments, status=0):
    command = [sys.executable, "-m", "grader", "site", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done
