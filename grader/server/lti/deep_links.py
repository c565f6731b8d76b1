"""What a link in the LMS opens, and the answer to a teacher who picks it."""

from typing import Any

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from sqlalchemy import Connection

from grader.course.assignments import Assignment
from grader.course.policy import Policy
from grader.server.errors import Refusal
from grader.server.lti import claims, platforms


def tag_of(assignment: Assignment) -> str:
    """Marks its column in the LMS's gradebook. It stays when the title or the id changes."""
    return f"replay-lab:{assignment.key}"


def maximum_of(assignment: Assignment) -> float:
    """An LMS refuses a maximum of 0, which an assignment of only bonus problems has."""
    return assignment.total or sum(assignment.points.values())


def line_item_of(assignment: Assignment) -> LineItem:
    item = LineItem().set_label(assignment.title).set_score_maximum(maximum_of(assignment))
    return item.set_tag(tag_of(assignment)).set_resource_id(tag_of(assignment))


def choices(policy: Policy) -> dict[str, Assignment]:
    """By key. A draft can be linked before it is published."""
    return {each.key: each for each in (*policy.assignments, *policy.marked)}


def answer(connection: Connection, policy: Policy, site: str, asked: dict[str, Any], choice: str) -> str:
    """The signed message for the LMS. `choice` is `assignment:KEY` or `problem:SLUG`."""
    kind, _, name = choice.partition(":")
    resource = DeepLinkResource().set_url(f"{site}/lti/launch").set_custom_params({kind: name})
    if kind == "assignment" and (assignment := choices(policy).get(name)):
        resource.set_title(assignment.title).set_lineitem(line_item_of(assignment))
    elif kind == "problem" and name in policy.problems:
        resource.set_title(policy.problems[name])
    else:
        raise Refusal("That is no longer in the course. Choose again.", 404)
    link = DeepLink(
        platforms.registration(connection, asked["platform"]), asked["deployment"], asked["settings"]
    )
    message = {claim: value for claim, value in link.get_message_jwt([resource]).items() if value is not None}
    return str(link.encode_jwt(message))  # type: ignore[no-untyped-call]


def linked_assignment(policy: Policy, launch: dict[str, Any]) -> Assignment | None:
    """A link that was set up by hand may name it by its id."""
    name, known = str((launch.get(claims.CUSTOM) or {}).get("assignment")), choices(policy)
    return known.get(name) or next((each for each in known.values() if each.id == name), None)


def destination(policy: Policy, launch: dict[str, Any]) -> str:
    problem = str((launch.get(claims.CUSTOM) or {}).get("problem"))
    if problem in policy.problems:
        return f"/problems/{problem}/"
    if (assignment := linked_assignment(policy, launch)) is None:
        return "/"
    if assignment.is_exam and assignment.published:
        return f"/class/exams/{assignment.key}"
    return (
        f"/class/#{assignment.key}"
        if policy.assignment_of(next(iter(assignment.points), ""))
        else f"/problems/{assignment.key}/"
    )
