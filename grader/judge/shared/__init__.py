"""Tests with `isolated = false`, which run in the submission's own process.

`suite` and `runner` are the judge's side. The rest runs beside the submission, and is not trusted.
"""
