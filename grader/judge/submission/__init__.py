"""The untrusted side: runs beside the submission, and holds nothing of the tests."""
