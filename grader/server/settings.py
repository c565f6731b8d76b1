"""How one server is run."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from grader.server.errors import Refusal
from grader.server.queue.intake import MAX_QUEUE


@dataclass(frozen=True)
class OpenId:
    issuer: str
    client_id: str
    client_secret: str | None
    id_claim: str | None
    """The claim that holds the roster's id. Without one, people are matched by e-mail address."""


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


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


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
