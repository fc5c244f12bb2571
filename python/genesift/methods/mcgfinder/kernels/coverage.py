"""Which genes were sequenced in whom, and the signs of a gene panel that nobody declared."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .events import incidence

# Panels hold far less than this share of the exome's mutations, and the oldest exome kits far more.
EXOME_SHARE = 0.5
# Lists of genes to filter out keep to the longest tenth.
LONG_SHARE = 0.1
# A log likelihood ratio that chance does not reach.
FILTER_EVIDENCE = 10.0
# A driver's count is capped at three, or at three times its share.
COUNT_CAP = 3
ALL = slice(None)


@dataclass(frozen=True)
class Coverage:
    """`covers` is panels × genes, and `panel` each carrier's row of it. A whole exome is a row of True."""

    covers: np.ndarray
    panel: np.ndarray

    @property
    def sequenced(self) -> np.ndarray:
        """Whether each gene was sequenced in anyone."""
        return self.covers[np.unique(self.panel)].any(axis=0)

    def spans_exome(self, rates: np.ndarray) -> bool:
        return bool(rates[self.sequenced].sum() > EXOME_SHARE * rates.sum())

    def merged(self, patient_of_sample: np.ndarray) -> Self:
        """A patient is covered wherever any of its samples is."""
        had = incidence(patient_of_sample, self.panel, (patient_of_sample.max() + 1, len(self.covers))).toarray()
        combinations, panel = np.unique(had, axis=0, return_inverse=True)
        return type(self)(combinations @ self.covers > 0, panel.ravel())

    def totals(
        self, values: np.ndarray, groups: np.ndarray, n_groups: int, genes: np.ndarray | slice = ALL
    ) -> np.ndarray:
        """Genes × groups: the sum of `values` over the carriers of each group in whom the gene was sequenced."""
        cells = np.bincount(self.panel * n_groups + groups, values, len(self.covers) * n_groups)
        return self.covers[:, genes].T @ cells.reshape(-1, n_groups)


def filtered_out(counts: np.ndarray, rates: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The long genes without mutations, where far more have none than chance explains: someone took them out."""
    longest = np.argsort(-lengths, kind="stable")[: int(LONG_SHARE * len(lengths))]
    longest = longest[rates[longest] > 0]
    mean, is_absent = rates[longest] * counts[rates > 0].sum() / max(rates.sum(), 1e-30), counts[longest] == 0
    # Down to some length, each gene was taken out with a chance of a half.
    evidence = np.cumsum(np.log(0.5) + is_absent * np.logaddexp(0, mean))
    removed = np.zeros(len(counts), bool)
    if evidence.max(initial=0) > FILTER_EVIDENCE:
        end = evidence.argmax() + 1
        removed[longest[:end]] = is_absent[:end]
    return removed


def is_partial(counts: np.ndarray, rates: np.ndarray) -> bool:
    """Whether mutations fall on too few genes for all of these to have been sequenced and reported.

    `counts` and `rates` are by gene. Each count is capped, so that a few drivers cannot pass for a panel. The margins
    leave room for an exome's uneven rates and its gaps.
    """
    shares = rates / rates.sum()
    mean = shares * np.minimum(counts, COUNT_CAP * np.maximum(1, shares * counts.sum())).sum()
    once, ever, n_mutated = mean @ np.exp(-mean), -np.expm1(-mean).sum(), np.count_nonzero(counts)
    is_crowded = (counts > 1).sum() - 2 * (ever - once) >= max(6, 0.1 * n_mutated)
    lacks_rare_genes = once >= 20 and (counts == 1).sum() < once / 4
    lacks_many_genes = ever >= 1000 and n_mutated < 0.7 * ever
    is_a_handful = mean.sum() < counts.sum() / 5
    return bool(is_crowded or is_a_handful or lacks_rare_genes or lacks_many_genes)
