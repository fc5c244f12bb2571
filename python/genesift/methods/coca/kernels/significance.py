"""Is a set coordinated? An exact test against random sets of the same size and expression levels.

The known genes are taken one by one. The earlier ones give a direction, and the next is ranked along it among
the genes of its own level that are still untaken. In a random set that rank is uniform whatever came before, so
the ranks are independent, and a weighted sum of their normal scores is standard normal. No sampling is needed.
"""

import functools
from itertools import chain

import numpy as np
from scipy import special

from .batches import by_size
from .filters import unit_rows
from .profiles import Profiles

# Strata shrink from the larger size to the smaller to reach that many: with fewer, level passes for coordination.
STRATUM_SIZES = (30, 200)
LEAST_STRATA = 40
# The time grows with the square of a set's size, and this many genes leave no doubt.
MOST_GENES = 250
# Directions are whole-number vectors of this length, so that float32 holds their products exactly.
LENGTH = 2048
# Most sets have one sign, so ignoring signs must be better by a standard deviation.
SIGN_MARGIN = 1.0
# Their 160,000 pairs give the size of a chance correlation to about 1%.
CHANCE_GENES = 800


class CoordinationTest:
    def __init__(self, profiles: Profiles) -> None:
        genes = profiles.unit.copy()
        by_level = np.argsort(-profiles.level, kind="stable")
        self._strata = np.array_split(by_level, n_strata(len(genes)))
        self._stratum = np.empty(len(genes), int)
        for number, members in enumerate(self._strata):
            self._stratum[members] = number
            genes[members] -= genes[members].mean(axis=0)
        genes = unit_rows(genes)
        # The mean square of the product of two unrelated genes.
        spaced = genes[by_level[:: max(1, len(genes) // CHANCE_GENES)]]
        self._chance = max(float(np.mean((spaced[::2] @ spaced[1::2].T) ** 2)), 1e-12)
        self._genes = np.rint(LENGTH * genes)

    def pvalues(self, sets: list[np.ndarray]) -> np.ndarray:
        """Each set's genes must be in an order that is unrelated to their profiles."""
        groups = list(by_size([known[:MOST_GENES] for known in sets]))
        steps = zip(*(self._steps(alike) for _, alike in groups), strict=True)
        genes, directions, unsigned, n_taken, taken_below = (np.concatenate([*chain(*each)]) for each in steps)
        below, strata = np.empty(len(genes)), self._stratum[genes]
        own = np.einsum("ij,ij->i", directions, self._genes[genes])
        for number in np.unique(strata):
            here = np.flatnonzero(strata == number)
            products = directions[here] @ self._genes[self._strata[number]].T
            below[here] = _below(products, own[here], unsigned[here]).sum(axis=1, dtype=np.uint16) / 2
        n_untaken = np.bincount(self._stratum)[strata] - n_taken
        counts, which = np.unique(n_untaken, return_inverse=True)
        scores = (
            special.ndtri((below - taken_below) / n_untaken)
            / np.array([_spread(count) for count in counts.tolist()])[which]
        )
        ends = np.cumsum([len(known) - 1 for _, alike in groups for known in alike])
        statistics = np.empty(len(sets))
        places = np.concatenate([which for which, _ in groups])
        statistics[places] = [_weighted_sum(each) for each in np.split(scores, ends[:-1])]
        return np.maximum(special.ndtr(-statistics), np.finfo(float).tiny)

    def _steps(self, sets: np.ndarray) -> tuple[np.ndarray, ...]:
        """Arrays by set and by each gene but its first.

        They hold the gene, the direction that predicts it, whether signs are ignored, how many earlier genes are of
        its stratum, and how many of those it beats.
        """
        # The best measured genes come first.
        sets = np.take_along_axis(sets, np.argsort(self._stratum[sets], axis=1, kind="stable"), axis=1)
        genes, stratum = self._genes[sets], self._stratum[sets]
        unsigned = self._has_both_signs(genes[:, :-1])
        sums = np.cumsum(genes[:, :-1], axis=1)
        if unsigned.any():
            reach = unsigned.nonzero()[1].max() + 1
            sums[unsigned] = _aligned_sums(genes[:, :reach])[unsigned[:, :reach]]
        directions = np.rint(LENGTH * unit_rows(sums))
        scores = directions @ genes.mT
        taken = (stratum[:, 1:, None] == stratum[:, None]) & np.tri(*scores.shape[1:], dtype=np.bool_)
        below = _below(scores, scores.diagonal(1, 1, 2), unsigned) * taken
        return sets[:, 1:], directions, unsigned, taken.sum(axis=2), below.sum(axis=2, dtype=np.uint16) / 2

    def _has_both_signs(self, genes: np.ndarray) -> np.ndarray:
        """Whether the genes so far agree more clearly when signs are ignored. Any rule that looks back is valid."""
        n_genes = genes.shape[1]
        products = genes @ genes.mT * (np.tri(n_genes, k=-1, dtype=np.float32) / LENGTH**2)
        pairs = np.maximum(np.cumsum(np.arange(n_genes)), 1)
        signed = np.cumsum(products.sum(axis=2), axis=1) / np.sqrt(pairs * self._chance)
        energy = (np.cumsum((products**2).sum(axis=2), axis=1) / self._chance - pairs) / np.sqrt(2 * pairs)
        return energy > np.maximum(signed, 0) * 2 + SIGN_MARGIN


def n_strata(n_genes: int) -> int:
    """Narrow strata match levels well, and wide ones let a single gene say more."""
    smallest, largest = STRATUM_SIZES
    return max(1, n_genes // largest, min(LEAST_STRATA, n_genes // smallest))


def _below(scores: np.ndarray, own: np.ndarray, unsigned: np.ndarray) -> np.ndarray:
    """2 for each score below its row's own, and 1 for a tie. It overwrites `scores`."""
    own = np.where(unsigned, np.abs(own), own)[..., None]
    scores[unsigned] = np.abs(scores[unsigned])
    return (scores < own).view(np.uint8) + (scores <= own).view(np.uint8)


def _aligned_sums(genes: np.ndarray) -> np.ndarray:
    sums = genes.copy()
    for step in range(1, genes.shape[1]):
        before, gene = sums[:, step - 1], genes[:, step]
        sums[:, step] = before + np.where(np.vecdot(before, gene, dtype=float)[:, None] < 0, -gene, gene)
    return sums


@functools.cache
def _spread(n_ranks: int) -> float:
    """The standard deviation of their normal scores. A lone gene's score is 0, whatever it is divided by."""
    return float(special.ndtri((np.arange(n_ranks) + 0.5) / n_ranks).std()) or 1.0


def _weighted_sum(scores: np.ndarray) -> float:
    """A direction made of k genes predicts about √k times as well."""
    counts = np.arange(1, len(scores) + 1)
    return float(np.sum(np.sqrt(counts) * scores) / np.sqrt(counts.sum()))
