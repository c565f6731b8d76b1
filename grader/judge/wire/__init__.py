"""What crosses the boundary between the tests and a submission. Both sides run this code."""
