"""Exact fractions, with no NumPy."""

from fractions import Fraction


def equivalent_priorities(grad_uniform, grad_prioritized):
    ratios = [Fraction(u / v) for u, v in zip(grad_uniform, grad_prioritized, strict=True)]
    total = sum(ratios)
    return [[float(ratio / total) for ratio in ratios], float(total / len(ratios))]


def gradient_variance(grads, probs):
    pairs = [(Fraction(g), Fraction(p)) for g, p in zip(grads, probs, strict=True)]
    mean = sum(p * g for g, p in pairs)
    return float(sum(p * (g - mean) ** 2 for g, p in pairs))
