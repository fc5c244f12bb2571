"""One p-value from several independent kinds of evidence, of which a driver may show only some."""

from collections.abc import Mapping

import numpy as np
from scipy import special

from .tails import SMALLEST

# Where a driver shows a kind of evidence, its p-value has the density STRENGTH·p^(STRENGTH − 1).
STRENGTH = 0.15
# The share of drivers that show each kind.
SHOWN = {"recurrence": 0.9, "truncating": 0.5, "hotspot": 0.4, "clustering": 0.4, "subgroup": 0.2}
# The grid of the convolution: fine enough for p-values within 1%, and as wide as a double's precision allows.
STEP, LARGEST_SCORE = 0.02, 40.0
# About 40 of 20,000 genes drive a cancer.
DRIVER_SHARE = 0.002
# Larger p-values are so many that their small chances would add up to noise.
LARGEST_TELLING_P = 0.01


def likelihood_ratio(pvalues: np.ndarray) -> np.ndarray:
    return STRENGTH * np.maximum(pvalues, SMALLEST) ** (STRENGTH - 1)


def driver_chance(pvalues: np.ndarray) -> np.ndarray:
    """The chance that each gene is a driver, by its own evidence."""
    odds = DRIVER_SHARE * likelihood_ratio(pvalues)
    return np.where(pvalues < LARGEST_TELLING_P, odds / (1 + odds), 0)


def combined_pvalues(evidence: Mapping[str, np.ndarray]) -> np.ndarray:
    """The tail of the summed log likelihood ratios, for uniform p-values.

    Unlike in Fisher's method, evidence that is absent costs little: a tumour suppressor needs no hotspot.
    """
    edges = np.arange(0, LARGEST_SCORE, STEP) + STEP / 2
    total, mass = np.zeros(len(next(iter(evidence.values())))), np.ones(1)
    for kind, pvalues in evidence.items():
        # The ratio is 1 − shown + shown·likelihood_ratio(p), here over its value at p = 1.
        rising = special.expit(special.logit(SHOWN[kind]) + np.log(STRENGTH))
        total += np.log1p(rising * (likelihood_ratio(pvalues) / STRENGTH - 1))
        beyond = (1 + np.expm1(edges) / rising) ** (1 / (STRENGTH - 1))
        mass = np.convolve(mass, -np.diff(beyond, prepend=1))[: len(edges)]
    # The last quarter of the grid only feeds the tails before it. Further out the tail is exponential.
    log_tail = np.log(np.cumsum(mass[::-1])[::-1][1 : 3 * len(edges) // 4])
    scores = edges[: len(log_tail)]
    slope = (log_tail[-1] - log_tail[-2]) / STEP
    log_p = np.interp(total, np.r_[0, scores], np.r_[0, log_tail]) + slope * np.maximum(total - scores[-1], 0)
    return np.exp(log_p).clip(SMALLEST, 1)
