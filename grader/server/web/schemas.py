"""The API's bodies, as OpenAPI describes them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from grader.course.problem import Difficulty
from grader.judge.report import Report
from grader.server.classroom.people import Role

State = Literal["queued", "running", "graded"]


class Error(BaseModel):
    detail: str


class QueueDepth(BaseModel):
    depth: int = Field(description="Submissions that are waiting or running.")
    faulted: int = Field(description="Submissions that hit a fault of the grader, and are being retried.")


class Health(BaseModel):
    status: Literal["ok"]
    course_version: str
    queue: QueueDepth
    workers: int = Field(description="Processes that are grading.")
    warm: bool = Field(description="Whether every problem has been prepared.")


class ProblemSummary(BaseModel):
    slug: str
    title: str
    difficulty: Difficulty


class ProblemDetail(ProblemSummary):
    statement: str = Field(description="Markdown, with TeX between dollar signs.")
    starter: str
    hints: list[str]
    problem_version: str


class Solution(BaseModel):
    code: str
    explanation_html: str


class CourseState(BaseModel):
    title: str
    version: str = Field(description="Under --reload, changes whenever a file of the course is saved.")
    errors: list[str]


class Progress(BaseModel):
    passed: bool


class Terms(BaseModel):
    due: datetime | None
    closes: datetime | None
    attempts_left: int | None


class Grading(BaseModel):
    available: bool
    reason: str | None


class Me(BaseModel):
    key: str
    name: str
    role: Role
    classroom: bool
    grading: Grading
    progress: dict[str, Progress]
    terms: dict[str, Terms]


class NewSubmission(BaseModel):
    problem: str
    code: str = Field(description="Python source, at most 256 KiB as UTF-8.")


class Submission(BaseModel):
    id: str
    state: State
    report: Report | None


class PastSubmission(Submission):
    problem: str
    received: datetime
    code: str


def errors(*statuses: int | str) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": "`detail` names the cause."} for status in statuses}
