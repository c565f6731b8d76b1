"""Describes a failure to the student, and finds the known mistake that it resembles."""
