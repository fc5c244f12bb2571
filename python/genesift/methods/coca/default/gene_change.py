"""Does a gene's correlation with a set's signal differ between conditions?

Each gene gets half a χ² from Fisher's z. Genes move together and have heavy tails, so the χ² distribution is not
trusted: the null is the same statistic in reference genes under shuffled labels.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from genesift.methods.coca.kernels.filters import unit_rows
from genesift.methods.coca.kernels.profiles import inverse
from genesift.methods.coca.kernels.regression import group_means

from .units import Units

# The 131,072 values reach a p-value of 0.002 with an error of some 20%, in a few milliseconds a set.
N_SHUFFLES, N_REFERENCE = 128, 1024
# Beyond this share, the null is continued by a Pareto tail of this shape. Genes and shuffles differ in spread, so an
# exponential (shape 0) is too light: with it, up to a tenth of shuffled labels gave a gene on real data.
TAIL, TAIL_SHAPE = 0.002, 0.07
# A unit with fewer samples has no correlation worth the name.
LEAST_IN_UNIT = 10
# A gene's variance over a few units is steadied with the reference genes' mean, as if from this many more units.
PRIOR_UNITS = 4
# Few samples can correlate perfectly, where Fisher's z is infinite.
MOST_CORRELATION = 0.999


@dataclass(frozen=True, eq=False)
class Comparison:
    """`fisher` is conditions × genes. Its variance in theory is a gene's `variance` over a condition's `weights`."""

    fisher: np.ndarray
    weights: np.ndarray
    variance: np.ndarray
    statistic: np.ndarray
    null: np.ndarray

    def pvalues(self, statistics: np.ndarray) -> np.ndarray:
        """It is fastest for sorted ones."""
        null = np.sort(self.null, axis=None)
        n_tail = max(int(TAIL * len(null)), 1)
        edge = null[-n_tail - 1]
        # With few distinct shuffles the highest values tie, and say nothing of the tail: theory's decay is then 1.
        decay = max(float(np.mean(null[-n_tail:] - edge)), 1)
        # Steps of a tenth of the tail are finer than the null is known.
        steps = null[:: max(n_tail // 10, 1)]
        pvalues = 1 - np.searchsorted(steps, np.minimum(statistics, edge)) / (len(steps) + 1)
        beyond = statistics > edge
        pvalues[beyond] *= (1 + TAIL_SHAPE / decay * (statistics[beyond] - edge).astype(float)) ** (-1 / TAIL_SHAPE)
        return pvalues

    def standard_errors(self, genes: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Of a difference of correlations, widened by as much as shuffled labels exceed theory."""
        inflation = 2 * self.null.mean() / (len(self.weights) - 1)
        pooled = np.tanh(self.weights @ self.fisher[:, genes] / self.weights.sum())
        variance = inflation * self.variance[genes] * (1 / self.weights[start] + 1 / self.weights[end])
        return (1 - pooled**2) * np.sqrt(variance)


class OverSamples:
    """A correlation in each condition. `groups` are the samples in which `compare` needs the correlations."""

    def __init__(
        self,
        units: Units,
        of_sample: np.ndarray,
        leverage: np.ndarray,
        reference_in: Callable[[np.ndarray], np.ndarray],
        generator: np.random.Generator,
    ) -> None:
        """`leverage` is the freedom that covariates take from each sample; `reference_in` gives genes × samples."""
        conditions = units.conditions[of_sample]
        self.groups = [np.flatnonzero(conditions == code) for code in range(units.n_conditions)]
        self._weights = _precisions(np.bincount(conditions, 1 - leverage))
        few = units.few(generator)
        self._samples = np.flatnonzero(np.isin(of_sample, few))
        labels = units[few].shuffles(N_SHUFFLES, generator)[:, np.searchsorted(few, of_sample[self._samples])]
        # Conditions × shuffles × samples.
        self._masks = (labels == np.arange(units.n_conditions)[:, None, None]).astype(np.float32)
        self._sizes = self._masks.sum(axis=2, keepdims=True)
        self._reference = np.ascontiguousarray(reference_in(self._samples).T)
        squares = self._masks @ self._reference**2
        scatter = squares - (self._masks @ self._reference) ** 2 / self._sizes
        # Less than this is float32's rounding, in a gene that is constant there.
        self._scales = inverse(np.sqrt(np.where(scatter > 1e-4 * squares, scatter, 0)))
        self._shuffled_weights = _precisions(self._sizes)

    def compare(self, correlations: np.ndarray, signal: np.ndarray) -> Comparison:
        signal = signal[self._samples]
        within = unit_rows(self._masks * (signal - (self._masks @ signal)[..., None] / self._sizes))
        shuffled = within @ self._reference
        shuffled *= self._scales
        fisher = _fisher(correlations.copy())
        statistic = _heterogeneity(fisher, self._weights[:, None])
        null = _heterogeneity(_fisher(shuffled), self._shuffled_weights)
        return Comparison(fisher, self._weights, np.ones(len(statistic)), statistic, null)


class OverUnits:
    """A correlation in each unit, so that a gene in which donors differ much needs a larger change."""

    def __init__(
        self, units: Units, of_sample: np.ndarray, reference: np.ndarray, generator: np.random.Generator
    ) -> None:
        large = large_units(of_sample)
        self.groups = [np.flatnonzero(of_sample == unit) for unit in large]
        self._units, self._reference = units[large], reference
        self._shuffled = self._units.contrasts_of(self._units.shuffles(N_SHUFFLES, generator))

    def compare(self, correlations: np.ndarray, signal: np.ndarray) -> Comparison:
        units, fisher = self._units, _fisher(correlations.copy())
        residuals, reference = units.residuals(fisher), self._reference
        total, explained = np.sum(residuals**2, axis=0), np.sum((units.contrasts @ residuals) ** 2, axis=0)
        freedom = units.freedom + PRIOR_UNITS

        def statistic(total: np.ndarray, explained: np.ndarray, among: np.ndarray | slice) -> np.ndarray:
            """The log of the likelihood ratio, whose tail is exponential however few the units."""
            left = total - explained
            prior = PRIOR_UNITS * left[..., among].mean(axis=-1, keepdims=True) / units.freedom + 1e-20
            return np.stack([freedom / 2 * np.log1p(explained / (left + prior)), (left + prior) / freedom])

        observed, variance = statistic(total, explained, reference)
        shuffled = np.sum((self._shuffled @ residuals[:, reference]) ** 2, axis=1)
        null, _ = statistic(total[reference], shuffled, slice(None))
        means = group_means(fisher, units.conditions)
        return Comparison(means, np.bincount(units.conditions), variance, observed, null)


def large_units(of_sample: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.bincount(of_sample) >= LEAST_IN_UNIT)


def has_large_units(units: Units, of_sample: np.ndarray) -> bool:
    """Whether the units with a correlation of their own hold most samples, and allow a test."""
    large = large_units(of_sample)
    if np.isin(of_sample, large).mean() < 0.5 or len(np.unique(units.conditions[large])) < units.n_conditions:
        return False
    return units[large].is_testable


def _fisher(correlations: np.ndarray) -> np.ndarray:
    """It overwrites them."""
    return np.arctanh(np.clip(correlations, -MOST_CORRELATION, MOST_CORRELATION, out=correlations), out=correlations)


def _precisions(n_samples: np.ndarray) -> np.ndarray:
    """The inverse variance of Fisher's z: about n − 3, but right for few samples too."""
    return (2 / special.polygamma(1, (np.maximum(n_samples, 3) - 2) / 2)).astype(np.float32)


def _heterogeneity(fisher: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Half of Cochran's Q over the first axis, by West's update of a weighted mean and scatter."""
    mean, total, scatter = fisher[0], weights[0], np.float32(0)
    for row, weight in zip(fisher[1:], weights[1:], strict=True):
        step, share = row - mean, weight / (total + weight)
        scatter = scatter + step**2 * (total * share / 2)
        mean, total = mean + share * step, total + weight
    return np.asarray(scatter)
