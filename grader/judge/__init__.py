"""Runs a problem's tests on a submission and makes the Report.

These files run unchanged in CPython and in Pyodide, so they import only NumPy, pytest, Hypothesis and
the standard library. The student's process imports this package too: keep this file empty of imports.
"""
