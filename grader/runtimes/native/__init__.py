"""Grades in CPython, with each submission in a sandboxed process."""
