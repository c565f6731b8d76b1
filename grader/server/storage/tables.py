"""The tables. A change here needs a migration; a test compares the two."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    false,
    text,
)

from grader.server.storage.columns import Instant, Verbatim, Words

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _owner(*, primary_key: bool = False) -> Column[int]:
    """Whose row this is. Erasing the person erases it."""
    reference = ForeignKey("people.id", ondelete="CASCADE")
    return Column("person_id", Integer, reference, nullable=False, primary_key=primary_key)


def _submission(name: str = "submission_id") -> Column[int]:
    return Column(name, Integer, ForeignKey("submissions.id", ondelete="CASCADE"), nullable=False)


def _staff(name: str) -> Column[int]:
    """What they wrote outlasts their erasure, without their name."""
    return Column(name, Integer, ForeignKey("people.id", ondelete="SET NULL"))


facts = Table(
    "facts",
    metadata,
    Column("name", Words, primary_key=True),
    Column("value", Words, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Words, nullable=False, unique=True),  # opaque: for addresses, logs and browser drafts
    Column("roster_id", Words, unique=True),  # null for the local user
    Column("name", Words, nullable=False),
    Column("email", Words, nullable=False),
    Column("role", Words, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("section", Words, nullable=False),
    Column("canvas", JSON, nullable=False),  # Canvas's identity columns, as imported
    Column("oidc_subject", Words),
    Column("login", Words, nullable=False, server_default=""),  # at the university or in its LMS
    sqlite_autoincrement=True,
)

credentials = Table(
    "credentials",
    metadata,
    Column("digest", Words, primary_key=True),
    _owner(),
    Column("kind", Words, nullable=False),  # link, session or token
    Column("label", Words, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("expires_at", Instant),
    Index(None, "person_id"),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Words, nullable=False, unique=True),  # the API's `id`
    _owner(),
    Column("problem", Words, nullable=False),
    Column("received_at", Instant, nullable=False),
    Column("state", Words, nullable=False),  # queued, running, graded, or faulted: to be tried again
    Column("uses_attempt", Boolean, nullable=False),  # until a result is `invalid` or `grader_error`
    Column("code", Verbatim, nullable=False),
    Column("idempotency_key", Words),
    Column("is_practice", Boolean, nullable=False, server_default=false()),  # nothing was open to it then
    Column("faults", Integer, nullable=False, server_default="0"),
    Column("retry_at", Instant),  # of a faulted one; null for the next sweep
    Index(None, "person_id", "received_at"),
    Index(None, "person_id", "idempotency_key", unique=True),
    Index(None, "problem"),
    Index(None, "state"),
    sqlite_autoincrement=True,
)

drafts = Table(
    "drafts",
    metadata,
    _owner(primary_key=True),
    Column("problem", Words, primary_key=True),
    Column("edited_at", Instant, nullable=False),
    Column("code", Verbatim, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("replaces", JSON, nullable=False),  # the revisions that its device had seen or sent
)

displaced_drafts = Table(
    "displaced_drafts",
    metadata,
    Column("id", Integer, primary_key=True),
    _owner(),
    Column("problem", Words, nullable=False),
    Column("edited_at", Instant, nullable=False),
    Column("code", Verbatim, nullable=False),
    Index(None, "person_id", "problem"),
)

practice_runs = Table(
    "practice_runs",
    metadata,
    Column("key", Words, primary_key=True),
    _owner(),
    Column("problem", Words, nullable=False),
    Column("received_at", Instant, nullable=False),
    Column("code", Verbatim, nullable=False),
    Column("report", Words),  # null until it has run
    Index(None, "person_id", "received_at"),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Words, primary_key=True),
    Column("seen_at", Instant, nullable=False),  # by the database's clock
)

regrades = Table(
    "regrades",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("problem", Words, nullable=False, unique=True),  # the row goes once applied or discarded
    Column("problem_version", Words, nullable=False),
    Column("started_at", Instant, nullable=False),
    sqlite_autoincrement=True,
)

results = Table(
    "results",
    metadata,
    Column("id", Integer, primary_key=True),
    _submission(),
    Column("standing", Words, nullable=False),  # current, proposed by a regrade, or replaced
    Column("graded_at", Instant, nullable=False),
    Column("problem_version", Words, nullable=False),
    Column("verdict", Words, nullable=False),
    Column("score", Double),
    Column("max_score", Double, nullable=False),
    Column("mistake", Words),
    Column("failed_tests", JSON, nullable=False),  # titles by test id
    Column("report", Words, nullable=False),  # the Report as ASCII JSON, so that any character survives
    Column("pattern", Words),  # how a `failed` one fails the hidden tests, as JSON
    Index(None, "submission_id"),
    Index(
        "one_result_of_each_standing",
        "submission_id",
        "standing",
        unique=True,
        sqlite_where=text("standing <> 'replaced'"),
        postgresql_where=text("standing <> 'replaced'"),
    ),
)

extensions = Table(
    "extensions",
    metadata,
    _owner(primary_key=True),
    Column("assignment", Words, primary_key=True),  # its key
    Column("due", Instant),
    Column("extra_attempts", Integer, nullable=False),
    Column("reason", Words, nullable=False),
    Column("extra_minutes", Integer, nullable=False, server_default="0"),
)

accommodations = Table(
    "accommodations",
    metadata,
    _owner(primary_key=True),
    Column("extra_days", Integer, nullable=False),
    Column("time_factor", Double, nullable=False),
    Column("extra_late_days", Integer, nullable=False),
)

exam_starts = Table(
    "exam_starts",
    metadata,
    _owner(primary_key=True),
    Column("assignment", Words, primary_key=True),  # its key
    Column("started_at", Instant, nullable=False),
)

policies = Table(
    "policies",
    metadata,
    Column("id", Integer, primary_key=True),  # the highest is in force
    Column("key", Words, nullable=False),  # random, so that a process can keep what it has parsed
    Column("document", Words, nullable=False),  # a PolicyDocument as JSON
    sqlite_autoincrement=True,
)

student_views = Table(
    "student_views",
    metadata,
    Column("session", Words, ForeignKey("credentials.digest", ondelete="CASCADE"), primary_key=True),
    _owner(),  # the student whom the session's instructor is viewing as
    Column("key", Words, nullable=False),  # in place of the student's, so that the browser keeps them apart
)

form_posts = Table(
    "form_posts",
    metadata,
    Column("digest", Words, primary_key=True),
    Column("salt", Words, nullable=False),
    Column("at", Instant, nullable=False),
)

overrides = Table(
    "overrides",
    metadata,
    _owner(primary_key=True),
    Column("problem", Words, primary_key=True),
    Column("points", Double, nullable=False),
    Column("reason", Words, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Instant, nullable=False),
    _staff("actor_id"),
    Column("person_id", Integer, ForeignKey("people.id", ondelete="CASCADE")),
    Column("action", Words, nullable=False),
    Column("detail", Words, nullable=False),
    Column("problem", Words),  # if `detail` gives its mark, which may be held
    Index(None, "person_id"),
)

rubric_items = Table(
    "rubric_items",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("problem", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("points", Double, nullable=False),
    sqlite_autoincrement=True,  # an open form may still name an item that has been deleted
)

markings = Table(
    "markings",
    metadata,
    _owner(primary_key=True),
    Column("problem", Words, primary_key=True),
    _submission(),
    Column("revision", Integer, nullable=False),  # 0 until it is first saved
    Column("item_ids", JSON, nullable=False),
    _staff("marker_id"),  # who last saved it or, at revision 0, who has taken it from the queue
    Column("at", Instant, nullable=False),
)

comments = Table(
    "comments",
    metadata,
    Column("id", Integer, primary_key=True),
    _submission(),
    _staff("author_id"),
    Column("at", Instant, nullable=False),
    Column("line", Integer, nullable=False),
    Column("text", Words, nullable=False),
    Index(None, "submission_id"),
    sqlite_autoincrement=True,
)

messages = Table(
    "messages",
    metadata,
    Column("id", Integer, primary_key=True),
    _submission(),
    _staff("author_id"),
    Column("at", Instant, nullable=False),
    Column("kind", Words, nullable=False),  # the student's question or review, or staff's answer
    Column("text", Words, nullable=False),
    Index(None, "submission_id"),
    sqlite_autoincrement=True,
)

group_advice = Table(
    "group_advice",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("problem", Words, nullable=False),
    Column("problem_version", Words, nullable=False),
    Column("example_id", Integer, ForeignKey("submissions.id", ondelete="SET NULL")),
    Column("pattern", Words, nullable=False),
    Column("text", Words, nullable=False),
)

comparisons = Table(
    "comparisons",
    metadata,
    Column("problem", Words, primary_key=True),
    Column("at", Instant, nullable=False),  # of the last sign of life
    Column("percent", Integer, nullable=False),
    Column("compared", Integer),  # null until it has finished
    Column("is_too_short", Boolean, nullable=False),
)

similar_pairs = Table(
    "similar_pairs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("problem", Words, nullable=False),
    _submission("a_id"),
    _submission("b_id"),
    Column("score", Double, nullable=False),
    Column("lines", JSON, nullable=False),  # those that match, in each of the two
    sqlite_autoincrement=True,
)


def _platform() -> Column[int]:
    return Column("platform_id", Integer, ForeignKey("lti_platforms.id", ondelete="CASCADE"), nullable=False)


lti_platforms = Table(
    "lti_platforms",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("issuer", Words, nullable=False),
    Column("client_id", Words, nullable=False),
    Column("login_url", Words, nullable=False),
    Column("token_url", Words, nullable=False),
    Column("keys_url", Words, nullable=False),
    Column("deployment_id", Words, nullable=False),  # blank where the LMS gives it only with a launch
    Column("audience", Words, nullable=False),  # of requests for a token; blank for `token_url`
    sqlite_autoincrement=True,
)

lti_courses = Table(
    "lti_courses",
    metadata,
    Column("id", Integer, primary_key=True),
    _platform(),
    Column("deployment_id", Words, nullable=False),
    Column("context_id", Words, nullable=False),
    Column("title", Words, nullable=False),
    Column("asked_by", Words, nullable=False),  # the teacher who launched from it, until it is linked
    Column("is_linked", Boolean, nullable=False),  # one at most
    Column("services", JSON, nullable=False),  # the addresses and scopes of its roster and its gradebook
    Column("error", Words, nullable=False),  # why no mark can be sent
    Column("retry_at", Instant),
    sqlite_autoincrement=True,
)

lti_users = Table(
    "lti_users",
    metadata,
    _owner(primary_key=True),
    _platform(),
    Column("subject", Words, nullable=False, unique=True),
    Column("role", Words, nullable=False),  # as the LMS last gave it
)

lti_keys = Table(
    "lti_keys",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("private", Words, nullable=False),
    Column("public", Words, nullable=False),
    sqlite_autoincrement=True,
)

lti_tickets = Table(
    "lti_tickets",
    metadata,
    Column("digest", Words, primary_key=True),
    Column("kind", Words, nullable=False),
    Column("data", JSON, nullable=False),
    Column("expires_at", Instant, nullable=False),
)

lti_line_items = Table(
    "lti_line_items",
    metadata,
    Column("assignment", Words, primary_key=True),  # its key
    Column("url", Words, nullable=False),
    Column("has_link", Boolean, nullable=False),  # it belongs to an activity of the LMS
)

lti_scores = Table(
    "lti_scores",
    metadata,
    _owner(primary_key=True),
    Column("assignment", Words, primary_key=True),  # its key
    Column("points", Double),  # null takes back a mark that was sent
    Column("maximum", Double, nullable=False),
    Column("submitted_at", Instant),
    Column("changed_at", Instant, nullable=False),
    Column("retry_at", Instant),  # null once it has arrived
    Column("tries", Integer, nullable=False),
    Column("error", Words, nullable=False),
)
