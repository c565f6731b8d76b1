"""`grader verify`: the checks that prove a problem sound, and the run that collects their findings."""
