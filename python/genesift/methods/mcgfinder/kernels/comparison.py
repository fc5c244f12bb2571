"""Genes against each other, and against groups of patients, among patients of like burden and the same panel.

Should a gene's own mutation count toward the burden? For a passenger, leaving it out understates its carriers'
burden. For a driver, counting it overstates theirs. On a panel either error makes false calls, so each test is made
both ways, and the weaker result stands.
"""

from dataclasses import dataclass

import numpy as np

from .contingency import Association, stratified_test


@dataclass(frozen=True)
class Traits:
    """Patients × traits. A patient who was not sequenced for a gene neither has nor lacks it."""

    has: np.ndarray
    lacks: np.ndarray


def compare_pairs(genes: Traits, burden: np.ndarray, panel: np.ndarray) -> Association:
    """Each pair, in the order of `np.triu_indices`. `burden` counts all of a patient's mutated genes."""
    pairs = np.triu_indices(genes.has.shape[1], 1)
    return _compare(genes, genes, pairs, [(1, 1), (1, 0), (0, 1)], burden, panel)


def compare_groups(genes: Traits, groups: Traits, burden: np.ndarray, panel: np.ndarray) -> Association:
    """Each gene with each group in turn."""
    pairs = np.indices((genes.has.shape[1], groups.has.shape[1])).reshape(2, -1)
    return _compare(genes, groups, (pairs[0], pairs[1]), [(1, 0), (0, 0)], burden, panel)


def _compare(
    first: Traits,
    second: Traits,
    pairs: tuple[np.ndarray, ...],
    deductions: list[tuple[int, int]],
    burden: np.ndarray,
    panel: np.ndarray,
) -> Association:
    """Each of the `deductions` says what having the first trait, and the second, takes off the burden."""
    strata = _strata(burden, panel)
    states = [(left, right) for left in (first.has, first.lacks) for right in (second.has, second.lacks)]
    results = []
    for own, other in deductions:
        tables, tests = [np.zeros((0, 4), int)], [np.zeros(0, int)]
        stratum_by_state = strata[[own + other, own, other, 0]]
        for stratum in np.unique(stratum_by_state):
            cells = [
                (left[rows].T.astype(np.float32) @ right[rows])[pairs]
                for (left, right), rows in zip(states, stratum_by_state == stratum, strict=True)
            ]
            tests.append(np.flatnonzero((cells[0] + cells[1]) * (cells[0] + cells[2])))
            tables.append(np.column_stack(cells)[tests[-1]].astype(int))
        results.append(stratified_test(np.concatenate(tables), np.concatenate(tests), len(pairs[0])))
    return _weakest(results)


def _strata(burden: np.ndarray, panel: np.ndarray) -> np.ndarray:
    """Each patient's stratum with 0, 1 and 2 taken off its burden. Like a histogram's bins, they narrow as n^(1/3)."""
    per_doubling = max(np.cbrt(len(burden)) / 3, 1.5)
    bins = (per_doubling * np.log2(np.maximum(burden - np.arange(3)[:, None], 0) + 1)).astype(int)
    return panel * (bins.max(initial=0) + 1) + bins


def _weakest(results: list[Association]) -> Association:
    expected, log_odds, error, pvalue = np.array(
        [(each.expected, each.log_odds, each.standard_error, each.pvalue) for each in results]
    ).swapaxes(0, 1)
    # Among equal p-values the smallest effect, so that the order of a pair's genes does not matter.
    weakest = np.lexsort((np.abs(log_odds), -pvalue), axis=0)[0], np.arange(pvalue.shape[1])
    agree = (log_odds > 0).all(axis=0) | (log_odds < 0).all(axis=0)
    return Association(expected[weakest], log_odds[weakest], error[weakest], np.where(agree, pvalue[weakest], 1))
