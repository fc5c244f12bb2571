"""Which genes were sequenced in whom, and the signs of a gene panel that nobody declared."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from .events import incidence

# Panels hold a small share of the exome, and their samples have few mutations.
LARGEST_PANEL_SHARE = 0.15
PANEL_BURDENS = (300, 100, 30, 10, 3)
FEWEST_PANEL_SAMPLES = 10
FEWEST_PANEL_GENES = 25
LEAST_SHARE_ON_PANEL = 0.7
EXOME_BURDEN = 12
# Mutations outside a panel's shared genes: its samples have under 2, few have 3 to 5, and exomes have more.
GAP_EDGES = (2, 3, 6)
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


def is_partial(counts: np.ndarray, rates: np.ndarray) -> bool:
    """Whether mutations fall on too few genes for all of these to have been sequenced and reported.

    `counts` and `rates` are by gene. Each count is capped, so that a few drivers cannot pass for a panel.
    """
    shares = rates / rates.sum()
    mean = shares * np.minimum(counts, np.maximum(3, 3 * shares * counts.sum())).sum()
    once, often = mean @ np.exp(-mean), (1 - (1 + mean) * np.exp(-mean)).sum()
    crowded = (counts > 1).sum() - 2 * often >= max(6, 0.1 * np.count_nonzero(counts))
    rare_genes_dropped = once >= 20 and (counts == 1).sum() < once / 4
    due = mean >= 4
    long_genes_absent = due.sum() >= 20 and (counts[due] == 0).mean() > 0.2
    return bool(crowded or rare_genes_dropped or long_genes_absent)


def panel_samples(mutated: sparse.csr_array, rates: np.ndarray) -> np.ndarray:
    """Rows of a samples × genes matrix that keep to a few genes, as panel samples among exomes do."""
    burden = mutated.sum(axis=1)
    for most in PANEL_BURDENS:
        core, genes = _core(mutated, np.flatnonzero((burden > 0) & (burden <= most)))
        if not len(core) or rates[genes].sum() > LARGEST_PANEL_SHARE * rates.sum():
            continue
        elsewhere = (mutated @ ~genes)[burden > 0]
        if _has_gap(elsewhere):
            return core
        if genes.sum() < FEWEST_PANEL_GENES:
            continue
        # Where exomes have few passengers, some have nothing but drivers, or share their genes, by chance.
        stands_out = (elsewhere >= EXOME_BURDEN).sum() > ((elsewhere > 2) & (elsewhere < EXOME_BURDEN)).sum()
        if stands_out and is_partial((burden <= np.median(burden[core])) @ mutated, rates):
            return core
    return np.array([], int)


def _has_gap(elsewhere: np.ndarray) -> bool:
    """Whether many samples have next to no mutations outside the shared genes, many have several, and few lie between.

    In quiet tumours a panel shows too few genes to be known by them, but exomes alone would leave no such gap.
    """
    on_panel, _, between, exomes = np.bincount(np.digitize(elsewhere, GAP_EDGES), minlength=4).tolist()
    return on_panel > max(3 * between, exomes / 2) and exomes > max(2 * between, FEWEST_PANEL_SAMPLES)


def _core(mutated: sparse.csr_array, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Peel off the samples whose genes the others seldom have. Returns those left, and the genes that they share."""
    while len(samples) >= FEWEST_PANEL_SAMPLES:
        rows = mutated[samples]
        is_shared = rows.sum(axis=0) > 1
        stays = rows @ is_shared >= LEAST_SHARE_ON_PANEL * rows.sum(axis=1)
        if stays.all():
            return samples, is_shared
        samples = samples[stays]
    return samples[:0], np.zeros(mutated.shape[1], bool)
