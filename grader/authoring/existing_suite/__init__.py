"""Makes a problem from a test file and a solution that exist already: `grader new --tests --solution`."""
