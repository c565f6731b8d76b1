"""Reads a zip in memory and within limits. Nothing is unpacked, so a member's name can do no harm."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast

KIB, MIB = 2**10, 2**20
MAX_ARCHIVE = 1024 * MIB
MAX_ENTRIES = 10_000
# What zipfile raises for damaged data.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


class Unreadable(Exception):
    """A file cannot be graded. The message says why, in a sentence."""


@dataclass
class Budget:
    """What is left of the limits, for an archive together with the archives in it."""

    entries: int = MAX_ENTRIES
    size: int = MAX_ARCHIVE


class _ArchiveFile(io.BufferedReader):
    """zipfile reads the list of entries in one piece, and takes seconds to parse each million of them."""

    listed = False

    def read(self, size: int | None = -1) -> bytes:
        if not self.listed and size is not None and size > MAX_ENTRIES * KIB:
            raise Unreadable(f"The archive has too many entries; the limit is {MAX_ENTRIES:,}.")
        return super().read(size)


@contextmanager
def open_archive(
    opener: Callable[[], IO[bytes]], budget: Budget
) -> Iterator[list[tuple[PurePosixPath, Callable[[], IO[bytes]]]]]:
    """Each file's path in the archive, with a function that opens it."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_ArchiveFile(cast(io.RawIOBase, opener())))
            archive = stack.enter_context(zipfile.ZipFile(file))
        except (*ZIP_ERRORS, OSError) as error:
            raise Unreadable(f"This is not a whole zip archive ({error}). Download it again.") from None
        file.listed = True
        members = archive.infolist()
        if len(members) > budget.entries:
            count = len(members) + MAX_ENTRIES - budget.entries
            raise Unreadable(f"The archive has {count:,} entries; the limit is {MAX_ENTRIES:,}.")
        size = max(file.seek(0, io.SEEK_END), sum(member.file_size for member in members))
        if size > budget.size:
            raise Unreadable(
                f"The archive is over the limit of {MAX_ARCHIVE // MIB} MiB, packed or unpacked."
            )
        budget.entries, budget.size = budget.entries - len(members), budget.size - size
        yield [
            (PurePosixPath(member.filename.replace("\\", "/").lstrip("/")), partial(_open, archive, member))
            for member in members
            if not member.filename.endswith(("/", "\\"))
        ]


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Unreadable("The file is protected by a password.")
    # zipfile cannot bound the memory that the other methods take to unpack.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The file is packed by an unusual method. Use an ordinary (deflate) zip.")
    return archive.open(member)
