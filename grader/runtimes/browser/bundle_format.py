"""The form of the browser runtime's files. The build imports this too, with nothing installed."""

import gzip
import hashlib
import io
import tarfile
from collections.abc import Mapping

SITE_PACKAGES = "lib/python3.14/site-packages"
BUILT_LIST = "built.json"
"""Names the files that the build made, as a manifest does."""


def archive(files: Mapping[str, bytes]) -> bytes:
    """A tar of these files, by their path from the interpreter's root. The same files give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as tar:
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(path)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def packed(stem: str, content: bytes) -> tuple[str, bytes]:
    """A file's name and gzipped bytes. Not `.gz`, which some hosts would have the browser inflate."""
    compressed = gzip.compress(content, compresslevel=6, mtime=0)
    return content_name(stem, compressed, ".bin"), compressed


def content_name(stem: str, content: bytes, suffix: str) -> str:
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
