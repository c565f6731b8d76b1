"""What this process counts for Prometheus. No label names a person or a problem."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

REQUESTS = Histogram("replay_lab_request_seconds", "HTTP requests.", ["route", "status"], buckets=_SECONDS)
REFUSED_CONNECTIONS = Counter("replay_lab_closed_connections", "Connections closed at a limit.", ["status"])
GRADING = Histogram("replay_lab_grading_seconds", "Runs of a judge.", ["kind", "verdict"], buckets=_SECONDS)
POSTPONED = Counter("replay_lab_postponed", "Slow submissions that were put behind quick ones.")
QUEUE_DEPTH = Gauge("replay_lab_queue_depth", "Submissions that are waiting or running.")
FAULTED = Gauge("replay_lab_faulted_submissions", "Submissions that the grader failed on.")
WORKERS = Gauge("replay_lab_workers", "Processes that are grading.")
PREPARED = Gauge("replay_lab_prepared_problems", "Problems that this process has prepared.")
