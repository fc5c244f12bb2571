"""Does a set's activity differ between conditions? An F test over units, held to what shuffled labels give."""

import numpy as np
from scipy import special

from genesift.methods.coca.kernels.regression import group_means

from .units import Units, extremes

# A p-value of 0.05 is then known to a tenth.
N_SHUFFLES = 2000


class ActivityTest:
    def __init__(self, units: Units, of_sample: np.ndarray, generator: np.random.Generator) -> None:
        self._units, self._of_sample = units, of_sample
        self._few = units.few(generator)
        self._few_units = units[self._few]
        self._shuffled = self._few_units.contrasts_of(self._few_units.shuffles(N_SHUFFLES, generator))

    def test(self, activity: np.ndarray) -> tuple[float, float]:
        """The change and its p-value: the F test's, or the share of shuffles with as large an F if that is more."""
        units = self._units
        values = group_means(activity, self._of_sample)
        means = group_means(values, units.conditions)
        start, end = extremes(means[:, None])
        residuals = units.residuals(values)
        observed = min(_f(units, residuals, units.contrasts[None])[0], _unequal_f(units, residuals))
        null = _f(self._few_units, self._few_units.residuals(values[self._few]), self._shuffled)
        by_theory = special.fdtrc(units.n_conditions - 1, units.freedom, observed)
        pvalue = np.max([by_theory, np.mean(null >= observed), np.finfo(float).tiny])
        return (means[end] - means[start]).item(), float(pvalue)


def _f(units: Units, residuals: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    explained = np.sum((contrasts.reshape(-1, len(residuals)) @ residuals).reshape(len(contrasts), -1) ** 2, axis=1)
    left = np.maximum(residuals @ residuals - explained, 1e-20)
    return explained / (units.n_conditions - 1) / (left / max(units.freedom, 1))


def _unequal_f(units: Units, residuals: np.ndarray) -> float:
    """F with a variance for each condition. The plain one is too large where a small condition varies more."""
    effects = units.contrasts @ residuals
    sizes = np.bincount(units.conditions)
    squares = np.bincount(units.conditions, (residuals - effects @ units.contrasts) ** 2)
    variances = squares / np.maximum(sizes - 1, 1) * (sizes.sum() - len(sizes)) / units.freedom + 1e-20
    covariance = units.contrasts * variances[units.conditions] @ units.contrasts.T
    return float(effects @ np.linalg.solve(covariance, effects)) / len(effects)
