"""Writes a statement for the author to start from."""

import re

from grader.authoring.existing_suite.starter import PROGRAM


def statement(title: str, starter: str, provided: list[str]) -> str:
    signatures = re.sub(r":\n +raise NotImplementedError$", ": ...", starter, flags=re.MULTILINE)
    signatures = re.sub(r"(?m)raise NotImplementedError$", "...", signatures)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall(r"`*", signatures)))
    task = f"Complete this code, and keep its names and signatures.\n\n{fence}python\n{signatures}{fence}"
    parts = [f"# {title}", "## Task", "Write the program." if starter == PROGRAM else task]
    if shown := [name for name in provided if name != "conftest.py"]:
        names = ", ".join(f"`{name}`" for name in dict.fromkeys(re.sub("/.*", "/", name) for name in shown))
        parts.append(f"You are given {names}.")
    return "\n\n".join(parts) + "\n"
