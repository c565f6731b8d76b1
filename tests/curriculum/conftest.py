import sys

# cpprb has no build for Python 3.14. These compare the references with it, which one version of Python shows.
if sys.version_info >= (3, 14):
    collect_ignore_glob = ["test_*_against_cpprb.py", "test_transitions.py"]
