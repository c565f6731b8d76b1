"""Reads Reports for these tests."""


def failures(report):
    """The message of each test that did not pass, by id."""
    assert report.verdict in ("passed", "failed"), report.message
    return {test.id: test.message for test in report.tests if test.status != "passed"}


def only_failure(report):
    (test,) = [test for test in report.tests if test.status != "passed"]
    return test
