"""The one error that the server's parts raise for people to read."""


class Refusal(Exception):
    """Something asked for cannot be done, and nothing has changed. The message names the cause."""

    def __init__(self, message: str, status: int = 400, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
