"""Takes the server's folders out of text for a student, such as a warning's or an ImportError's."""

import os
import re
import sys
from functools import lru_cache

import grader


def without_paths(text: str) -> str:
    """A library's file keeps its name within the library, as in `numpy/fft/__init__.py`."""
    return _folders(os.getcwd(), *sys.path).sub("", text) if "/" in text else text


@lru_cache(maxsize=8)
def _folders(*search_path: str) -> re.Pattern[str]:
    """While a problem with provided files is graded, their folder is the working directory."""
    known = [
        *search_path,
        *(os.path.dirname(folder) for folder in grader.__path__),
        sys.prefix,
        sys.base_prefix,
    ]
    folders = {
        form.rstrip("/")
        for folder in known
        if os.path.isabs(folder)
        for form in (folder, os.path.realpath(folder))
    }
    longest_first = sorted(folders - {""}, key=len, reverse=True)
    return re.compile(rf"(?<![\w./])(?:{'|'.join(map(re.escape, longest_first))})(?:/|(?![\w.-]))")
