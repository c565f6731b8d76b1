"""The API's bodies, as OpenAPI describes them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from grader.course import assignments
from grader.course.problem import Difficulty
from grader.judge.report import Report
from grader.limits import MAX_CODE_KIB
from grader.server.classroom.people import Role

State = Literal["queued", "running", "graded"]
Revision = Annotated[int, Field(ge=0, lt=2**53)]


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
    problems: int
    prepared: int


class ProblemSummary(BaseModel):
    slug: str
    title: str
    difficulty: Difficulty


class ProblemDetail(ProblemSummary):
    statement: str = Field(description="Markdown, with TeX between dollar signs.")
    starter: str
    hints: list[str]
    problem_version: str
    forbid: list[str]
    packages: list[str]


class Solution(BaseModel):
    code: str
    explanation_html: str


class CourseState(BaseModel):
    title: str
    version: str = Field(description="Under --reload, changes whenever a file of the course is saved.")
    errors: list[str]
    warnings: list[str]
    checking: bool = Field(description="Under --reload, whether more errors and warnings may yet be found.")


class Progress(BaseModel):
    passed: bool


class Terms(BaseModel):
    due: datetime | None
    closes: datetime | None
    attempts_left: int | None
    assignment: str = Field(description="Its id.")
    worth: float
    bonus: bool
    earns_now: float = Field(description="What right code would earn, if it were received now.")
    penalty_now: float = Field(description="The percentage that it would lose.")
    late_days_now: int = Field(description="How many more late days it would use.")


class Assignment(BaseModel):
    """As it stands for the caller."""

    id: str
    title: str
    state: assignments.State = Field(description="`ready` is an exam that can be started.")
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    problems: list[str] = Field(description="Those that the caller may see.")
    exam_minutes: float | None
    exam_page: str | None = Field(description="Where the exam is started.")
    started: datetime | None
    held: bool
    points: float | None = Field(description="Null if nothing counts yet, or while results are held.")
    total: float


class Grading(BaseModel):
    available: bool
    reason: str | None


class LatestSubmission(BaseModel):
    id: str
    graded_at: datetime | None = Field(description="Null until it has a result. A regrade changes it.")
    outdated: bool = Field(description="Whether an earlier version of the problem graded it.")


class LatestPass(BaseModel):
    received: datetime
    outdated: bool = Field(description="Whether every pass was on an earlier version of the problem.")


class LatestDraft(BaseModel):
    revision: int
    started: bool = Field(description="Whether it differs from the starter.")


class Activity(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    submission: LatestSubmission | None = None
    last_pass: LatestPass | None = None
    draft: LatestDraft | None = None


class Me(BaseModel):
    key: str
    name: str
    role: Role
    classroom: bool
    grading: Grading
    progress: dict[str, Progress]
    terms: dict[str, Terms]
    assignments: list[Assignment] = Field(description="By due time.")
    late_days_left: int | None = Field(description="Null if the caller never had any.")
    viewed_by: str | None = Field(description="The instructor who is viewing as this student, if one is.")
    activity: dict[str, Activity]
    now: datetime = Field(description="The server's clock, which decides what is late.")


class NewSubmission(BaseModel):
    problem: str
    code: str = Field(description=f"Python source, at most {MAX_CODE_KIB} KiB as UTF-8.")


class Submission(BaseModel):
    id: str
    state: State
    report: Report | None


class PastSubmission(Submission):
    problem: str
    received: datetime
    code: str


class PracticeRun(BaseModel):
    report: Report | None = Field(description="Of the hidden tests alone. Null until they have run.")


class DisplacedDraft(BaseModel):
    code: str
    edited_at: datetime


class Draft(DisplacedDraft):
    revision: int


class Drafts(BaseModel):
    draft: Draft | None
    displaced: list[DisplacedDraft]


class NewDraft(BaseModel):
    code: str = Field(description=f"At most {MAX_CODE_KIB} KiB as UTF-8.")
    edited_at: AwareDatetime = Field(ge=datetime(1970, 1, 1, tzinfo=UTC))
    revision: Revision = Field(description="Any number that no other text of this draft has had.")
    replaces: list[Revision] = Field(max_length=100, description="Revisions that it may overwrite.")


class SavedDraft(BaseModel):
    draft: Draft = Field(description="After a conflict, the one that was edited later.")
    conflict: bool


def errors(*statuses: int | str) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Error, "description": "`detail` names the cause."} for status in statuses}
