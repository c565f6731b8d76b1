"""From a submission's receipt to its stored result.

The submissions table says what is still to be graded. A queue only decides who grades it and when, and
may do so twice: `results.record` keeps the first result.
"""
