"""Genes against each other, and against groups of patients, among patients of like burden and the same panel.

Should a gene's own mutation count toward the burden? For a passenger, leaving it out understates its carriers'
burden. For a driver, counting it overstates theirs. On a panel either error makes false calls, so each test is made
both ways, and the weaker result stands.
"""

from dataclasses import dataclass

import numpy as np

from .contingency import Association, stratified_test

# For each doubling of the burden. Within wider bins, passengers go together again.
LEAST_BINS = 1.5


@dataclass(frozen=True)
class Traits:
    """Patients × traits. A patient who was not sequenced for a gene neither has nor lacks it."""

    has: np.ndarray
    lacks: np.ndarray


def compare_pairs(genes: Traits, burden: np.ndarray, panel: np.ndarray) -> Association:
    """Each pair, in the order of `np.triu_indices`. `burden` counts all of a patient's mutated genes."""
    pairs = np.triu_indices(genes.has.shape[1], 1)
    ways = [(1, 1), (1, 0), (0, 1)]
    return _weakest([_compare(genes, genes, pairs, _strata(burden, panel, *each)) for each in ways])


def compare_groups(
    genes: Traits, groups: Traits, burden: np.ndarray, passengers: np.ndarray, panel: np.ndarray
) -> Association:
    """Each gene with each group in turn. On a small panel drivers blur the burden, so `passengers` is tried too."""
    pairs = tuple(np.indices((genes.has.shape[1], groups.has.shape[1])).reshape(2, -1))
    ways = [_strata(burden, panel, 1, 0), _strata(burden, panel, 0, 0), _strata(passengers, panel, 0, 0)]
    return _weakest([_compare(genes, groups, pairs, strata) for strata in ways])


def _strata(burden: np.ndarray, panel: np.ndarray, first: int, second: int) -> np.ndarray:
    """Each patient's stratum if it has both traits, the first, the second or neither.

    `first` and `second` are what each trait takes off the burden. Like a histogram's, the bins narrow as n^(1/3).
    """
    rest = np.maximum(burden - np.c_[[first + second, first, second, 0]], 0)
    bins = (max(np.cbrt(len(burden)) / 3, LEAST_BINS) * np.log2(rest + 1)).astype(int)
    return panel * (bins.max() + 1) + bins


def _compare(first: Traits, second: Traits, pairs: tuple[np.ndarray, ...], strata: np.ndarray) -> Association:
    states = [(left, right) for left in (first.has, first.lacks) for right in (second.has, second.lacks)]
    tables, tests = [], []
    for stratum in np.unique(strata):
        cells = [
            (left[rows].T.astype(np.float32) @ right[rows])[pairs]
            for (left, right), rows in zip(states, strata == stratum, strict=True)
        ]
        tests.append(np.flatnonzero((cells[0] + cells[1]) * (cells[0] + cells[2])))
        tables.append(np.column_stack(cells)[tests[-1]].astype(int))
    return stratified_test(np.concatenate(tables), np.concatenate(tests), len(pairs[0]))


def _weakest(results: list[Association]) -> Association:
    expected, log_odds, error, pvalue = np.array(
        [(each.expected, each.log_odds, each.standard_error, each.pvalue) for each in results]
    ).swapaxes(0, 1)
    # Among equal p-values the smallest effect, so that the order of a pair's genes does not matter.
    weakest = np.lexsort((np.abs(log_odds), -pvalue), axis=0)[0], np.arange(pvalue.shape[1])
    agree = (log_odds > 0).all(axis=0) | (log_odds < 0).all(axis=0)
    return Association(expected[weakest], log_odds[weakest], error[weakest], np.where(agree, pvalue[weakest], 1))
