"""Fisher's exact test within strata, for many pairs of traits at once.

Given each stratum's margins, the patients with both traits are a sum of hypergeometric counts. Its cumulant function
is summed exactly, and the tail is Barndorff-Nielsen's saddlepoint formula, which holds for a single carrier too.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

# Of a normal prior on the log odds ratio, which keeps it finite where a cell is empty.
PRIOR_VARIANCE = 9.0
# No odds ratio of counts that fit in memory has a larger logarithm.
WIDEST = 50.0
SETTLED = 1e-6


@dataclass(frozen=True)
class Association:
    """One entry for each test. Where the margins leave nothing to vary, `pvalue` is 1 and `log_odds` is NaN."""

    expected: np.ndarray
    log_odds: np.ndarray
    standard_error: np.ndarray
    pvalue: np.ndarray


def stratified_test(tables: np.ndarray, test: np.ndarray, n_tests: int) -> Association:
    """Twice the nearer tail, with half the observed count in it: a mid-p-value.

    Each row of `tables` is a stratum of its `test`: the patients with both traits, the first, the second, and neither.
    """
    both, only_first, only_second, neither = tables.T
    first, second, total = both + only_first, both + only_second, tables.sum(axis=1)
    expected = np.bincount(test, first * second / np.maximum(total, 1), n_tests)
    excess = np.bincount(test, both, n_tests) - expected
    below, above = np.minimum(both, neither), np.minimum(only_first, only_second)
    varies = below + above > 0
    tested, test = np.unique(test[varies], return_inverse=True)
    log_odds, standard_error, pvalue = np.full(n_tests, np.nan), np.full(n_tests, np.nan), np.ones(n_tests)
    if len(tested):
        counts = _Counts(tables[varies], below[varies], above[varies], test)
        log_odds[tested], _, information = counts.tilt(np.zeros(len(tested)), 1 / PRIOR_VARIANCE)
        standard_error[tested] = information**-0.5
        side = np.where(excess[tested] > 0, 1, -1)
        has_room = np.bincount(test, np.where(side[test] > 0, above[varies], below[varies])) > 0
        beyond = has_room * counts.tail(np.where(has_room, side, -side) / 2, side)
        pvalue[tested] = (counts.tail(-side / 2, side) + beyond).clip(np.finfo(float).tiny, 1)
    return Association(expected, log_odds, standard_error, pvalue)


class _Counts:
    """Every count that each stratum's margins allow, as its shift from the observed count, with its log chance."""

    def __init__(self, tables: np.ndarray, below: np.ndarray, above: np.ndarray, test: np.ndarray) -> None:
        self.test, self.sizes = test, below + above + 1
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.shift = np.arange(self.sizes.sum()) - np.repeat(self.starts + below, self.sizes)
        log_factorial = special.gammaln(np.arange(tables.sum(axis=1).max() + 1) + 1)
        self.log_mass = -sum(
            log_factorial[np.repeat(cell, self.sizes) + sign * self.shift]
            for cell, sign in zip(tables.T, (1, -1, -1, 1), strict=True)
        )
        self._untilted = self._moments(np.zeros(test.max() + 1))

    def tail(self, edge: np.ndarray, side: np.ndarray) -> np.ndarray:
        """The chance of a shift beyond `edge`, which lies between two counts; above it where `side` is 1."""
        tilt, cumulant, variance = self.tilt(edge, 0)
        root = np.sqrt(2 * np.maximum(tilt * edge - cumulant + self._untilted[0], 0))
        # Next to the mean the correction is 0/0, and the tail near a half.
        far = root > 0.01
        root[far] += np.log(2 * np.sinh(np.abs(tilt[far]) / 2) * np.sqrt(variance[far]) / root[far]) / root[far]
        return special.ndtr(-side * np.sign(tilt) * root)

    def tilt(self, mean: np.ndarray, precision: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log odds ratio that gives the shift this mean, under a prior; the cumulant and information there."""
        tilt, low, high = np.zeros(len(mean)), np.full(len(mean), -WIDEST), np.full(len(mean), WIDEST)
        cumulant, first, second = self._untilted
        while True:
            gap, information = mean - first - precision * tilt, second + precision
            step = (gap / information).clip(-2, 2)
            if (settled := np.abs(step) < SETTLED).all():
                return tilt, cumulant, information
            low, high = np.where(gap > 0, tilt, low), np.where(gap < 0, tilt, high)
            newton = tilt + step
            tilt = np.where(settled, tilt, np.where((low < newton) & (newton < high), newton, (low + high) / 2))
            cumulant, first, second = self._moments(tilt)

    def _moments(self, tilt: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each test's cumulant function, up to a constant, and the mean and variance of its shift."""
        log_mass = self.log_mass + np.repeat(tilt[self.test], self.sizes) * self.shift
        peak = np.maximum.reduceat(log_mass, self.starts)
        mass = np.exp(log_mass - np.repeat(peak, self.sizes))
        moment = mass * self.shift
        total, first, second = (np.add.reduceat(each, self.starts) for each in (mass, moment, moment * self.shift))
        cumulant, mean = peak + np.log(total), first / total
        variance = second / total - mean**2
        return np.bincount(self.test, cumulant), np.bincount(self.test, mean), np.bincount(self.test, variance)
