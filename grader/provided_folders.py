"""Copies of problems' provided files on disk. The course's own may change while a version is in use."""

import fcntl
import os
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

from grader.course import Problem
from grader.course.provided import FOLDER


class ProvidedFolders:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._cleanup = ExitStack()
        self._root: Path | None = None

    def folder_of(self, problem: Problem) -> Path:
        with self._lock:
            self._root = self._root or self._make_root()
            folder = self._root / problem.version / FOLDER
            if not folder.exists():
                draft = Path(tempfile.mkdtemp(dir=self._root))
                for name, content in problem.provided.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(content)
                # A submission may run as another user.
                for path in [draft, *draft.rglob("*")]:
                    path.chmod(0o755 if path.is_dir() else 0o444)
                folder.parent.mkdir(exist_ok=True)
                folder.parent.chmod(0o711)
                draft.rename(folder)
            return folder

    def close(self) -> None:
        with self._lock:
            self._cleanup.close()
            self._root = None

    def _make_root(self) -> Path:
        root = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="grader-provided-")))
        root.chmod(0o711)
        held = os.open(root, os.O_RDONLY)
        self._cleanup.callback(os.close, held)
        fcntl.flock(
            held, fcntl.LOCK_SH
        )  # systemd removes old temporary files, unless their folder is locked.
        return root.resolve()
