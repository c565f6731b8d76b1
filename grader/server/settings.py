"""How one server is run."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from grader.server.addresses import is_loopback
from grader.server.errors import Refusal
from grader.server.queue.intake import MAX_QUEUE

MULTI_TENANT = (
    "This is a multi-tenant issuer, through which any organisation could claim your students' names. "
    "Give --oidc-issuer your own tenant's, such as https://login.microsoftonline.com/TENANT-ID/v2.0."
)


@dataclass(frozen=True)
class OpenId:
    issuer: str
    client_id: str
    client_secret: str | None
    id_claim: str | None
    """The claim that holds the roster's id, login or address. Without one, the e-mail address is matched."""
    domain: str | None = None
    """An address or a UPN in this domain also matches the login or id that stands before its @."""

    def __post_init__(self) -> None:
        if re.search("/(common|organizations|consumers)(/|$)", self.issuer):
            raise Refusal(MULTI_TENANT)


@dataclass(frozen=True)
class Settings:
    course: Path | None = None
    data: Path | None = None
    database: str | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    url: str | None = None
    """The origin that visitors use, if a proxy stands in front."""
    judges: int = 2
    max_queue: int = MAX_QUEUE
    reload: bool = False
    no_sign_in: bool = False
    open_id: OpenId | None = None

    @property
    def is_https(self) -> bool:
        return (self.url or "").startswith("https:")

    @property
    def is_exposed(self) -> bool:
        """Whether other machines can reach the server."""
        return not is_loopback(self.host) or not is_loopback(urlsplit(self.url or "").hostname or self.host)


def origin_of(url: str) -> str:
    """A --url as browsers write it in `Origin`."""
    advice = f"--url takes the site's address with no path, such as https://lab.example.edu; not '{url}'."
    try:
        parts = urlsplit(url.lower())
        default_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
    except (KeyError, ValueError):
        raise Refusal(advice) from None
    if not parts.hostname or parts.username or parts.path.strip("/") or parts.query or parts.fragment:
        raise Refusal(advice)
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if default_port else parts.netloc}"
