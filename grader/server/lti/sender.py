"""Delivers the outbox by Assignment and Grade Services. Of several servers, one at a time does it."""

import secrets
import time
from datetime import datetime, timedelta
from typing import Any

from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from sqlalchemy import delete, select, update

from grader.course.assignments import Assignment
from grader.server.classroom import policies
from grader.server.lti import claims, deep_links, keys, outbox, platforms
from grader.server.lti.client import TIMEOUT_SECONDS, Connector, LmsFault, lms_faults
from grader.server.lti.platforms import LmsCourse
from grader.server.storage import facts
from grader.server.storage.columns import utc_now
from grader.server.storage.database import Database
from grader.server.storage.tables import lti_courses, lti_line_items, lti_scores

LEASE = timedelta(seconds=4 * TIMEOUT_SECONDS)
LONGEST_WAIT = timedelta(minutes=10)
_SHARE_OF_TIME = 0.05
"""Working out a large class's gradebook takes seconds, and submissions must not wait for it."""
_ABOUT_ONE_MARK = (400, 403, 404, 409, 412, 422)


class Sender:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._name = secrets.token_hex(8)
        self._lease_ends = utc_now()
        self._seen: object = None
        self._next_refill = 0.0
        self._failures = 0
        self._connector: tuple[object, Connector] | None = None

    def step(self) -> None:
        """Sends all that is due."""
        with self._database.read() as connection:
            course = platforms.linked(connection)
            if course is None or not self._hold_lease():
                return
            signature, is_key_due = outbox.signature(connection), keys.is_due(connection)
        if is_key_due:
            with self._database.write_alone() as connection:
                keys.ensure(connection)
        if signature != self._seen and (started := time.monotonic()) >= self._next_refill:
            outbox.refill(self._database)
            self._seen, self._next_refill = signature, started + (time.monotonic() - started) / _SHARE_OF_TIME
        if course.retry_at is None or course.retry_at <= utc_now():
            self._send_all(course)

    def resign(self) -> None:
        """So that the next server need not wait for the lease to end."""
        if self._lease_ends > utc_now():
            with self._database.write_alone() as connection:
                facts.put(connection, "lti_sender", "")

    def _hold_lease(self) -> bool:
        now = utc_now()
        if self._lease_ends - now > LEASE * 0.75:
            return True
        with self._database.write_alone() as connection:
            holder, _, until = (facts.get(connection, "lti_sender") or "").partition(" ")
            if holder not in ("", self._name) and datetime.fromisoformat(until) > now:
                return False
            self._lease_ends = now + LEASE
            facts.put(connection, "lti_sender", f"{self._name} {self._lease_ends.isoformat()}")
        return True

    def _send_all(self, course: LmsCourse) -> None:
        with self._database.read() as connection:
            waiting = outbox.waiting(connection, policies.current(connection))
            due = [each.score for each in waiting if not each.obstacle and each.score.retry_at <= utc_now()]
        try:
            for score in due:
                if not self._hold_lease():
                    return
                self._send(course, score)
        except LmsFault as fault:
            self._failures, self._connector = self._failures + 1, None
            self._note(
                course, str(fault), utc_now() + max(fault.wait or timedelta(), _backoff(self._failures))
            )
        else:
            self._failures = 0
            if course.error:
                self._note(course, "", None)

    def _send(self, course: LmsCourse, score: Any) -> None:
        """Raises LmsFault if the fault is not this one mark's."""
        with self._database.read() as connection:
            marked, linked = policies.current(connection).for_students.marked, platforms.linked(connection)
        assignment = next((each for each in marked if each.key == score.assignment), None)
        if assignment is None or assignment.hold_results or not linked or linked.id != course.id:
            return
        service = self._service(course)
        with lms_faults():
            line_item = LineItem().set_id(self._line_item(service, assignment))
        outcome: dict[str, Any] = {"retry_at": None, "error": ""}
        try:
            with lms_faults():
                service.put_grade(_grade(score), line_item)
        except LmsFault as fault:
            if fault.wait or fault.lms_status not in _ABOUT_ONE_MARK:
                raise
            outcome = {
                "retry_at": utc_now() + _backoff(score.tries + 1),
                "tries": score.tries + 1,
                "error": str(fault),
            }
            if fault.lms_status == 404 and not self._exists(service, line_item):
                with self._database.write() as connection:
                    connection.execute(delete(lti_line_items).filter_by(assignment=assignment.key))
        which = {"person_id": score.person_id, "assignment": score.assignment, "changed_at": score.changed_at}
        with self._database.write(flush=False) as connection:
            connection.execute(update(lti_scores).filter_by(**which).values(outcome))

    def _service(self, course: LmsCourse) -> AssignmentsGradesService:
        offered = course.services.get(claims.GRADES, {})
        scopes = [scope for scope in offered.get("scope", []) if scope in claims.SCOPES]
        if not any(scope.endswith("/score") for scope in scopes):
            raise LmsFault("The LMS takes no marks from us. Allow its grade service, and launch again.")
        with self._database.read() as connection:
            registration = platforms.registration(connection, course.platform_id)
        if self._connector is None or self._connector[0] != vars(registration):
            self._connector = dict(vars(registration)), Connector(registration)
        return AssignmentsGradesService(self._connector[1], offered | {"scope": scopes})

    def _line_item(self, service: AssignmentsGradesService, assignment: Assignment) -> str:
        """The address of its column, which is made if no activity has one."""
        with self._database.read() as connection:
            if url := connection.scalar(select(lti_line_items.c.url).filter_by(assignment=assignment.key)):
                return str(url)
        tag = deep_links.tag_of(assignment)
        ours = [item for item in service.get_lineitems() if tag in (item.get("tag"), item.get("resourceId"))]
        found = max(ours, key=lambda item: bool(item.get("resourceLinkId")), default=None)
        item = LineItem(found) if found else service.create_lineitem(deep_links.line_item_of(assignment))
        with self._database.write() as connection:
            outbox.note_line_item(
                connection, assignment.key, str(item.get_id()), has_link=bool(item.get_resource_link_id())
            )
        return str(item.get_id())

    def _exists(self, service: AssignmentsGradesService, line_item: LineItem) -> bool:
        """A teacher may have deleted the column. The same status can also mean an unknown student."""
        with lms_faults():
            return any(item.get("id") == line_item.get_id() for item in service.get_lineitems())

    def _note(self, course: LmsCourse, error: str, retry_at: datetime | None) -> None:
        with self._database.write() as connection:
            connection.execute(
                update(lti_courses).filter_by(id=course.id).values(error=error, retry_at=retry_at)
            )


def _grade(score: Any) -> Grade:
    """The timestamp is the time of sending: an LMS refuses one that is not later than the last."""
    grade = Grade().set_user_id(score.subject).set_timestamp(utc_now().isoformat(timespec="milliseconds"))
    if score.points is None:
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    if score.submitted_at:  # Or Canvas takes a regrade after the deadline for late work.
        grade.set_extra_claims(
            {"submission": {"submittedAt": score.submitted_at.isoformat(timespec="milliseconds")}}
        )
    grade.set_score_given(score.points).set_score_maximum(score.maximum)
    return grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")


def _backoff(failures: int) -> timedelta:
    return min(LONGEST_WAIT, timedelta(seconds=2 ** min(failures, 20)))
