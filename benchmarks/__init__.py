"""Measures Replay Lab beside its peers. docs/performance.md has the method and the figures."""
