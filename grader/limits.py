"""The size of the largest submission, for the server, `grader grade` and the page's Upload button."""

MAX_CODE_KIB = 256
MAX_CODE_BYTES = MAX_CODE_KIB * 1024
