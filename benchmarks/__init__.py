"""Measures Replay Lab beside its peers. `python -m benchmarks` runs everything; docs/performance.md has the method."""
