"""Words what a test cannot do through `solution`, for its author."""

import pytest

from grader.judge.client.errors import Unsupported
from grader.judge.feedback.failure import Failure
from grader.judge.spec import Fault
from grader.judge.suite.pytest_adapter import Test


def fault_of(item: pytest.Item, text: str) -> Fault:
    return Fault(file=item.path.name, line=(item.location[1] or 0) + 1, text=text, detail="")


def fault_at(test: Test, failure: Failure | None, text: str) -> Fault:
    """At the line that failed, or else at the test's first."""
    if failure and failure.line:
        return Fault(file=failure.file, line=failure.line, text=text, detail=failure.summary)
    return {**fault_of(test.cases[0].item, text), "detail": failure.summary if failure else ""}


def unsupported(test: Test, failure: Failure | None) -> Fault | None:
    if failure is None or not isinstance(failure.error, Unsupported):
        return None
    return {**fault_at(test, failure, f"{failure.summary} {failure.error.remedy}"), "detail": ""}


def message_of(fault: Fault) -> str:
    """Students read this too, so it leaves out the detail, which may hold a secret test's values."""
    return (
        "This problem's tests do something that the grader cannot carry out, through no fault of your code. "
        f"This is not a mark. For its author: {fault['file']}:{fault['line']}: {fault['text']}"
    )
