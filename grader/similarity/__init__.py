"""Ranks pairs of submissions by how alike their code is. It runs none of the code."""

from grader.similarity.ranking import Comparison, Pair, compare

__all__ = ["Comparison", "Pair", "compare"]
