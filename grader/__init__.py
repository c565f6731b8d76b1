"""Replay Lab: graded coding exercises. Authors import `grader.testing`; the rest is private."""
