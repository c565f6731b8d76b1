import pytest


def test_counts(solution):
    counts = solution.count("To be, to go")
    assert (counts.most_common(1), counts["absent"]) == ([("to", 2)], 0)


def test_groups(solution):
    groups = solution.by_length("a bee, a wasp, an ant")
    assert (groups[3], groups[9]) == ({"bee", "ant"}, set())


def test_summary(solution):
    summary = solution.summary("no no yes")
    assert (summary.word, summary.share) == ("no", pytest.approx(2 / 3))
