"""The trusted side: makes the tests' calls, and believes nothing in the replies."""
