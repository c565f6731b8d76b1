"""The checks that `grader.testing` exports."""
