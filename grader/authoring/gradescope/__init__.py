"""A problem as a Gradescope autograder: the zip, and what runs inside it."""
