"""The COCA paper's rivals on arrays of genes × samples, on a log scale, with NaN for a missing value."""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

SAM_WINDOWS = 100
SAM_CANDIDATE_QUANTILES = np.linspace(0, 1, 21)


class Difference(NamedTuple):
    change: np.ndarray
    standard_error: np.ndarray


def variance(values: np.ndarray) -> np.ndarray:
    count, _, squares = _moments(values)
    return _ratio(squares, count - 1)


def difference(first: np.ndarray, second: np.ndarray) -> Difference:
    """The difference of means, and its standard error under equal variances."""
    (n1, mean1, squares1), (n2, mean2, squares2) = _moments(first), _moments(second)
    pooled = _ratio(squares1 + squares2, n1 + n2 - 2)
    return Difference(mean2 - mean1, np.sqrt(pooled * _ratio(n1 + n2, n1 * n2)))


def moderated(difference: Difference) -> np.ndarray:
    """SAM's relative difference (Tusher et al. 2001), d = (mean₂ − mean₁) / (s + s₀)."""
    return _ratio(difference.change, difference.standard_error + fudge_factor(difference))


def fudge_factor(difference: Difference) -> float:
    """SAM's s₀: the quantile of s that makes the spread of d depend least on s."""
    usable = difference.standard_error > 0
    if not usable.any():
        return 0.0
    change, error = difference.change[usable], difference.standard_error[usable]
    order = np.lexsort((change, error))
    windows = np.array_split(order, min(SAM_WINDOWS, len(order) // 10 + 1))
    candidates = np.quantile(error, SAM_CANDIDATE_QUANTILES)
    d = change / (error + candidates[:, None])
    spreads = np.array([_median_deviation(d[:, window]) for window in windows])
    unevenness = _ratio(spreads.std(axis=0), spreads.mean(axis=0))
    return float(candidates[np.argmin(np.nan_to_num(unevenness, nan=np.inf))])


def principal_component(values: np.ndarray) -> np.ndarray:
    """The genes' leading pattern over samples, signed to agree with their sum."""
    centred = _centred(values)
    pattern = np.linalg.svd(centred, full_matrices=False)[2][0]
    return pattern if pattern @ centred.sum(axis=0) >= 0 else -pattern


def correlation(values: np.ndarray, patterns: np.ndarray) -> np.ndarray:
    """With one centred pattern of unit length, or with each column of samples × patterns."""
    centred = _centred(values)
    return _ratio(centred, np.linalg.norm(centred, axis=1, keepdims=True)) @ patterns


def natural_spline_basis(times: np.ndarray, df: int) -> np.ndarray:
    """An intercept and `df` natural cubic splines, with knots at evenly spaced quantiles of the distinct times."""
    from scipy.interpolate import CubicSpline

    knots = np.quantile(np.unique(times), np.linspace(0, 1, df + 1))
    return CubicSpline(knots, np.eye(df + 1), bc_type="natural")(times)


def spline_test(values: np.ndarray, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """F and its p-value for a curve in `basis` against a flat line, each gene on the samples where it is present."""
    statistic, pvalue = np.full((2, len(values)), np.nan)
    present = ~np.isnan(values)
    _, pattern_of = np.unique(np.packbits(present, axis=1), axis=0, return_inverse=True)
    order = np.argsort(pattern_of, kind="stable")
    for genes in np.split(order, np.flatnonzero(np.diff(pattern_of[order])) + 1):
        samples = present[genes[0]]
        if samples.sum() < 3:
            continue
        centred = _centred(values[np.ix_(genes, samples)]).T
        coefficients, _, rank, _ = np.linalg.lstsq(basis[samples], centred)
        model_df, residual_df = rank - 1, samples.sum() - rank
        if model_df > 0 and residual_df > 0:
            fitted = basis[samples] @ coefficients
            explained, residual = (fitted**2).sum(axis=0), ((centred - fitted) ** 2).sum(axis=0)
            with np.errstate(divide="ignore", invalid="ignore"):
                statistic[genes] = (explained / model_df) / (residual / residual_df)
            pvalue[genes] = fdtrc(model_df, residual_df, statistic[genes])
    return statistic, pvalue


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's number of values, mean, and sum of squared deviations."""
    count = (~np.isnan(values)).sum(axis=1)
    mean = _ratio(np.nansum(values, axis=1, dtype=float), count)
    return count, mean, np.nansum((values - mean[:, None]) ** 2, axis=1)


def _centred(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values - _moments(values)[1][:, None])


def _median_deviation(rows: np.ndarray) -> np.ndarray:
    return np.median(np.abs(rows - np.median(rows, axis=1, keepdims=True)), axis=1)


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """NaN where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
