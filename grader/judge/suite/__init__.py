"""Collects and runs a problem's tests, with pytest, unittest and Hypothesis."""
