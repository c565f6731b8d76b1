"""Checks that the statement's examples give their printed values."""

from collections.abc import Iterator

from grader.authoring.verify.findings import Finding
from grader.authoring.verify.prose import statement_of
from grader.authoring.verify.scripts import ScriptFailed, files_of, run_script
from grader.course import Problem


def wrong_examples(problem: Problem) -> Iterator[Finding]:
    statement = statement_of(problem)
    blocks = [
        (code, line)
        for code, line in statement.code_blocks("pycon", "python", "py", "python3", "")
        if code.lstrip().startswith(">>>")
    ]
    if not blocks:
        return
    request = {"module": problem.submission.module, "is_program": problem.is_program, "blocks": blocks}
    try:
        wrong = run_script("run_examples.py", files_of(problem), request)
    except ScriptFailed as error:
        yield Finding(statement.path, "the examples could not be run", detail=str(error))
        return
    for line, detail in wrong:
        yield Finding(statement.path, "this example does not give its printed value", line, detail)
