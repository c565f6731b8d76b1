"""The scratch pane's Python, run in this process."""

from grader.runtimes.browser.worker.scratch import scratch


def run_scratch(code, snippet):
    pieces = []
    scratch({"code": code, "snippet": snippet}, pieces.append)
    return "".join(pieces)
