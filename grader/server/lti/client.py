"""Requests to the LMS: pylti1p3's, with time-outs, kept tokens, and paging that ends."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse

from grader.server.errors import Refusal
from grader.server.storage.columns import utc_now

TIMEOUT_SECONDS = 15
MAX_PAGES = 1000
MAX_RETRY_AFTER = timedelta(days=1)


class LmsFault(Refusal):
    """`lms_status` is 0 if it gave no usable answer."""

    def __init__(self, message: str, lms_status: int = 0, wait: timedelta | None = None) -> None:
        super().__init__(message, 502)
        self.lms_status, self.wait = lms_status, wait


class Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "Replay Lab"  # Canvas refuses a request that has none of its own.

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        options["timeout"] = TIMEOUT_SECONDS
        return super().send(request, **options)


class Connector(ServiceConnector):
    def __init__(self, registration: Registration) -> None:
        super().__init__(registration, Session())
        self._tokens: dict[str, tuple[str, float]] = {}
        self._pages = 0

    def get_access_token(self, scopes: Sequence[str]) -> str:
        """A refusal here is about the whole connection, whatever its status."""
        try:
            with lms_faults():
                return super().get_access_token(scopes)
        except LmsFault as fault:
            raise LmsFault(f"No access token. {fault}", 0, fault.wait) from None

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        """The library finds only `rel="next"` in quotes, and would send the token wherever it pointed."""
        options["case_insensitive_headers"] = True
        answer = super().make_service_request(scopes, url, **options)
        links = requests.utils.parse_header_links(answer["headers"].get("link", ""))
        following = next((urljoin(url, link["url"]) for link in links if link.get("rel") == "next"), None)
        self._pages = self._pages + 1 if following else 0
        if following and (urlsplit(following)[:2] != urlsplit(url)[:2] or self._pages > MAX_PAGES):
            raise LmsFault(f"The LMS's list goes on at another address, or for over {MAX_PAGES} pages.")
        answer["next_page_url"] = following
        return answer

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expires = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) - 60


@contextmanager
def lms_faults() -> Iterator[None]:
    """Turns all that can go wrong with the LMS into an LmsFault."""
    try:
        yield
    except LtiServiceException as error:
        answer = error.response
        message = (
            f"The LMS answered {answer.status_code}: {' '.join(answer.text.split())[:200] or answer.reason}"
        )
        raise LmsFault(message, answer.status_code, _retry_after(answer)) from None
    except (requests.ConnectionError, requests.Timeout) as error:
        raise LmsFault(f"The LMS cannot be reached ({type(error).__name__}).") from None
    except (
        LtiException,
        requests.RequestException,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        AssertionError,
    ) as error:
        raise LmsFault(f"The LMS's answer cannot be used: {error!r:.200}") from None


def _retry_after(answer: requests.Response) -> timedelta | None:
    """In seconds or as a date. Canvas sends neither, and says "Rate Limit Exceeded" with a 403."""
    text = answer.headers.get("Retry-After", "60" if "Rate Limit Exceeded" in answer.text else "")
    try:
        wait = timedelta(seconds=int(text)) if text.isdecimal() else parsedate_to_datetime(text) - utc_now()
    except (ValueError, TypeError, OverflowError):
        return None
    return min(wait, MAX_RETRY_AFTER)
