"""Structured logs on standard error: JSON lines, or aligned text on a terminal."""

import logging
import sys

import structlog
from structlog.typing import Processor

log = structlog.get_logger()


def configure_logs() -> None:
    stamp: list[Processor] = [structlog.processors.add_log_level, structlog.processors.TimeStamper("iso")]
    render: list[Processor] = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    if sys.stderr.isatty():
        # The default tracebacks print local variables, which hold students' code and secrets.
        render = [structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=stamp,
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
    )
    # A `logging` handler, unlike a print, survives a log file on a full disk.
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    ours = logging.getLogger("grader")
    ours.setLevel(logging.INFO)
    structlog.configure(
        processors=[*stamp, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda: ours,
        wrapper_class=structlog.stdlib.BoundLogger,
        cache_logger_on_first_use=True,
    )
