"""Is a set coordinated? An exact test against random sets of the same size and expression levels.

The known genes are taken one by one. The earlier ones give a direction, and the next is ranked along it among
the genes of its own level that are still untaken. In a random set that rank is uniform whatever came before, so
the ranks are independent, and a weighted sum of their normal scores is standard normal. No sampling is needed.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .filters import unit_rows, whiten
from .parallel import pieces
from .profiles import Profiles

RIDGE = 3.0
STRATUM_SIZES = (30, 200)
LEAST_STRATA = 40
MOST_GENES = 250
# Directions are whole-number vectors of this length, so that float32 holds their products exactly.
LENGTH = 2048
SIGN_MARGIN = 1.0


@dataclass(frozen=True, eq=False)
class _Steps:
    """For each known gene but the first: the direction that predicts it, and the earlier genes of its stratum."""

    genes: np.ndarray
    directions: np.ndarray
    unsigned: np.ndarray
    n_taken: np.ndarray
    taken_below: np.ndarray


class CoordinationTest:
    def __init__(self, profiles: Profiles) -> None:
        genes = unit_rows(whiten(profiles.unit, RIDGE).genes)
        by_level = np.argsort(-profiles.level, kind="stable")
        self._strata = np.array_split(by_level, n_strata(len(genes)))
        self._stratum = np.empty(len(genes), int)
        for number, members in enumerate(self._strata):
            self._stratum[members] = number
            genes[members] -= genes[members].mean(axis=0)
        genes = unit_rows(genes)
        self._chance = float(np.sum((genes.T @ genes / len(genes)) ** 2))
        self._genes = np.rint(LENGTH * genes)

    def pvalues(self, sets: list[np.ndarray]) -> np.ndarray:
        """Each set's genes must be in an order that is unrelated to their profiles."""
        return np.concatenate([self._pvalues(sets[part]) for part in pieces(len(sets), 256)])

    def _pvalues(self, sets: list[np.ndarray]) -> np.ndarray:
        each = [self._steps(known[:MOST_GENES]) for known in sets]
        steps = _Steps(*(np.concatenate(field) for field in zip(*(vars(one).values() for one in each), strict=True)))
        shares = np.empty(len(steps.genes))
        strata = self._stratum[steps.genes]
        for number in np.unique(strata):
            here, members = np.flatnonzero(strata == number), self._strata[number]
            directions, unsigned = steps.directions[here], steps.unsigned[here]
            own = np.einsum("ij,ij->i", directions, self._genes[steps.genes[here]])
            below = _below(directions @ self._genes[members].T, own, unsigned).sum(axis=1) / 2
            shares[here] = (below - steps.taken_below[here]) / (len(members) - steps.n_taken[here])
        ends = np.cumsum([len(one.genes) for one in each])
        return special.ndtr([-_weighted_sum(scores) for scores in np.split(special.ndtri(shares), ends[:-1])])

    def _steps(self, known: np.ndarray) -> _Steps:
        # The best measured genes come first.
        known = known[np.argsort(self._stratum[known], kind="stable")]
        genes, stratum = self._genes[known], self._stratum[known]
        sums = np.cumsum(genes[:-1], axis=0)
        unsigned = self._has_both_signs(genes[:-1])
        if unsigned.any():
            sums[unsigned] = _aligned_sums(genes[:-1])[unsigned]
        directions = np.rint(LENGTH * unit_rows(sums))
        scores = directions @ genes.T
        taken = np.tril(stratum[1:, None] == stratum)
        below = _below(scores, scores.diagonal(1), unsigned)
        return _Steps(known[1:], directions, unsigned, taken.sum(axis=1), (below * taken).sum(axis=1) / 2)

    def _has_both_signs(self, genes: np.ndarray) -> np.ndarray:
        """Whether the genes so far agree more clearly when signs are ignored. Any rule that looks back is valid."""
        products = np.tril(genes @ genes.T, -1) / LENGTH**2
        pairs = np.maximum(np.cumsum(np.arange(len(genes))), 1)
        signed = np.cumsum(products.sum(axis=1)) / np.sqrt(pairs * self._chance)
        energy = (np.cumsum((products**2).sum(axis=1)) / self._chance - pairs) / np.sqrt(2 * pairs)
        return energy > np.maximum(signed, 0) * 2 + SIGN_MARGIN


def n_strata(n_genes: int) -> int:
    """Narrow strata match levels well, and wide ones let a single gene say more."""
    smallest, largest = STRATUM_SIZES
    return max(1, n_genes // largest, min(LEAST_STRATA, n_genes // smallest))


def _below(scores: np.ndarray, own: np.ndarray, unsigned: np.ndarray) -> np.ndarray:
    """2 for each score below its row's own, and 1 for a tie."""
    scores, own = scores.copy(), np.where(unsigned, np.abs(own), own)[:, None]
    scores[unsigned] = np.abs(scores[unsigned])
    return (scores < own).view(np.uint8) + (scores <= own).view(np.uint8)


def _aligned_sums(genes: np.ndarray) -> np.ndarray:
    sums = genes.copy()
    for step in range(1, len(genes)):
        before, gene = sums[step - 1], genes[step]
        sums[step] = before + gene if before @ gene >= 0 else before - gene
    return sums


def _weighted_sum(scores: np.ndarray) -> float:
    """A direction made of k genes predicts about √k times as well."""
    counts = np.arange(1, len(scores) + 1)
    return float(np.sum(np.sqrt(counts) * scores) / np.sqrt(counts.sum()))
