"""The check that draws follow a distribution."""

import math
from typing import Any

import numpy as np

from grader.judge.checks.compare import as_array, numbers, wrong_type
from grader.judge.client.errors import CheckFailed, Comparison
from grader.judge.wire.error_info import Kind

__tracebackhide__ = True

FALSE_FAILURE = 1e-12
MIN_DRAWS = 50
"""Fewer would pass almost whatever they were."""


def expect_distribution(draws: Any, probs: Any, note: str | None = None) -> None:
    """The integers in `draws` are a sample of the distribution in which `i` has probability `probs[i]`.

    A right sampler fails with probability under 1e-12. Each of the k categories and each of the k runs
    0..i is a count of n independent trials with mean share p. By Chernoff's bound, in Hoeffding's form,
    its share q has n·KL(q‖p) > c with probability at most 2·exp(−c). That allows the trials to differ,
    so stratified draws pass too. With c = ln(4k / 1e-12), all 2k counts together stay under the bound.
    """
    expected = np.asarray(probs, dtype=np.float64)
    if expected.ndim != 1 or (expected < 0).any() or not math.isclose(expected.sum(), 1, rel_tol=1e-6):
        raise ValueError("expect_distribution needs probabilities that sum to 1")
    expected = expected / expected.sum()
    if (sample := numbers(draws)) is None:
        raise wrong_type(draws, "an array of integers", ..., note)
    sample = as_array(draws, sample.shape, integer=True).ravel()
    if sample.size < MIN_DRAWS:
        summary = f"There are {sample.size} draws, and at least {MIN_DRAWS} are needed to judge them."
        raise CheckFailed(summary, subject=draws, note=note)
    if (outside := sample[(sample < 0) | (sample >= len(expected))]).size:
        summary = f"Your code drew {outside[0]}, which is outside 0 to {len(expected) - 1}."
        raise CheckFailed(summary, subject=draws, note=note, kind=Kind.RANGE)

    counts = np.bincount(sample.astype(np.intp), minlength=len(expected))
    shares = counts / sample.size
    threshold = math.log(4 * len(expected) / FALSE_FAILURE) / sample.size
    differs = _divergence(shares, expected) > threshold
    runs = _divergence(np.cumsum(counts) / sample.size, np.cumsum(expected))[:-1]
    if (impossible := (counts > 0) & (expected == 0)).any():
        differs |= impossible
        summary = f"Your code drew {np.argmax(impossible)}, which must never be drawn here."
    elif differs.any():
        index = int(np.argmax(differs))
        summary = f"{index} made up {shares[index]:.2%} of {sample.size:,} draws, not {expected[index]:.2%}."
    elif (runs > threshold).any():
        end = int(np.argmax(runs)) + 1
        differs[:end] = True
        found, wanted = shares[:end].sum(), expected[:end].sum()
        summary = f"0 to {end - 1} made up {found:.2%} of {sample.size:,} draws, not {wanted:.2%}."
    else:
        return
    raise CheckFailed(
        f"{summary} Below is each one's share of the draws.",
        subject=draws,
        comparison=Comparison(shares.round(5), expected.round(5), differs),
        note=note,
        kind=Kind.DISTRIBUTION,
        draws=sample.size,
    )


def _divergence(q: np.ndarray, p: np.ndarray) -> np.ndarray:
    """KL(q‖p) between coins. Clipping keeps a rounded 0 or 1 from counting as a certainty."""
    q, p = np.clip(q, 1e-15, 1 - 1e-15), np.clip(p, 1e-15, 1 - 1e-15)
    result: np.ndarray = q * np.log(q / p) + (1 - q) * np.log((1 - q) / (1 - p))
    return result
