"""One answer of the site, with the headers that a server should send with it."""

import gzip
import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

IMMUTABLE = "public, max-age=31536000, immutable"
PRIVATE_IMMUTABLE = "private, max-age=31536000, immutable"
REVALIDATE = "private, no-cache"
NEVER_KEPT = "no-store"

# Our own table, since `mimetypes` takes its answers from the machine's configuration.
IMAGE_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}
MEDIA_TYPES = {
    **IMAGE_TYPES,
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".zip": "application/zip",
    ".woff2": "font/woff2",
}
COMPRESSIBLE = ("text/", "application/json", "image/svg+xml")


@dataclass(frozen=True)
class Resource:
    body: bytes
    media_type: str
    headers: dict[str, str]
    status: int = 200

    def with_headers(self, headers: dict[str, str]) -> "Resource":
        return replace(self, headers=self.headers | headers)

    @cached_property
    def gzipped(self) -> "Resource":
        """The same resource compressed, unless its format is compressed already."""
        if not self.media_type.startswith(COMPRESSIBLE):
            return self
        body = gzip.compress(self.body, compresslevel=6, mtime=0)
        return replace(self, body=body, headers=self.headers | {"Content-Encoding": "gzip"})


def resource(name: str, body: bytes, cache: str = REVALIDATE) -> Resource:
    """A resource whose type follows from a file name."""
    media_type = MEDIA_TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")
    headers = {
        "Cache-Control": cache,
        # Weak, since the plain and the compressed body share it.
        "ETag": f'W/"{hashlib.sha256(body).hexdigest()[:20]}"',
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    return Resource(body, media_type, headers)


def json_resource(value: Any) -> Resource:
    return resource("data.json", json.dumps(value, separators=(",", ":")).encode())
