"""Finds the wrong line of a submission, by searching for a small edit that passes the hidden tests.

Only line numbers leave this package. Each edited copy, or candidate, is run as a submission is.
"""
