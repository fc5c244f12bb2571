"""Subgroups of patients by the paper's decomposition, and tests in them that a gene has not helped to set up."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genesift.genes.background import SILENT
from genesift.genes.smoothing import Smoother
from genesift.methods.mcgfinder.kernels.decomposition import decompose
from genesift.methods.mcgfinder.kernels.events import Events
from genesift.methods.mcgfinder.options import SubgroupOptions

from .passengers import CHANGING, N_STRATA, Passengers
from .recurrence import recurrence_pvalues
from .tails import any_of, beta_binomial_mid_p

# Only genes with some evidence shape the subgroups. With all genes, subgroups follow the burden.
LEADING_P = 1e-3
FOLDS = 5
# Subgroups differ in their mutational processes, so a passenger's share in one varies too.
SHARE_CONCENTRATION = 80.0


@dataclass(frozen=True)
class Subgroups:
    """`membership` and `scores` (components × genes) come from all leading genes, and are the ones reported.

    `views` pairs a set of genes with the patients' components as found without those genes.
    """

    membership: np.ndarray
    scores: np.ndarray
    views: list[tuple[np.ndarray, np.ndarray]]


def find_subgroups(
    mutated: sparse.csr_array, pvalues: np.ndarray, links: sparse.csr_array, options: SubgroupOptions
) -> Subgroups:
    def split(genes: np.ndarray) -> np.ndarray:
        membership = np.zeros(mutated.shape[0], int)
        if len(genes):
            smoother = Smoother(links[genes][:, genes], options["smoothing"])
            for number, part in enumerate(
                decompose(mutated[:, genes], smoother, options["least_share"], options["max_components"])
            ):
                membership[part.samples] = number
        return membership

    leading = np.flatnonzero(pvalues < LEADING_P)
    membership = split(leading)
    folds = [leading[fold::FOLDS] for fold in range(min(FOLDS, len(leading)))]
    views = [(np.flatnonzero(pvalues >= LEADING_P), membership)]
    views += [(fold, split(np.setdiff1d(leading, fold))) for fold in folds]
    smoother = Smoother(links, options["smoothing"])
    members = [(membership == number).astype(float) for number in range(membership.max() + 1)]
    return Subgroups(membership, np.array([smoother.solve(each.sum(), each @ mutated) for each in members]), views)


def subgroup_pvalues(events: Events, passengers: Passengers, subgroups: Subgroups) -> np.ndarray:
    """Test whether a gene's mutations gather in one subgroup, given their number and their carriers' burdens."""
    pvalues = np.ones(len(passengers.rates))
    for genes, membership in subgroups.views:
        if n_others := membership.max():
            observed, expected = (each[genes] for each in _shares(events, passengers, genes, membership))
            trials = observed.sum(axis=1)
            share = expected / np.maximum(trials, 1)[:, None]
            tails = [
                beta_binomial_mid_p(observed[:, number], trials, share[:, number], SHARE_CONCENTRATION)
                for number in range(n_others + 1)
            ]
            pvalues[genes] = any_of(np.min(tails, axis=0), n_others + 1)
    return pvalues


def component_pvalues(events: Events, passengers: Passengers, subgroups: Subgroups) -> np.ndarray:
    """Components × genes: recurrence in the subgroup most like each component among those found without the gene."""
    pvalues = np.ones(subgroups.scores.shape)
    for genes, membership in subgroups.views:
        own = events[np.isin(np.arange(len(passengers.rates)), genes)[events.gene]]
        overlap = np.zeros((len(pvalues), membership.max() + 1))
        np.add.at(overlap, (subgroups.membership, membership), 1)
        jaccard = overlap / (overlap.sum(axis=0) + overlap.sum(axis=1, keepdims=True) - overlap)
        for number, alike in enumerate(jaccard.argmax(axis=1)):
            pvalues[number, genes] = recurrence_pvalues(own, passengers, membership == alike)[genes]
    return pvalues


def carrying_components(mutated: sparse.csr_array, passengers: Passengers, membership: np.ndarray) -> np.ndarray:
    """For each gene, the component in which the largest share of the patients have it beyond their passengers."""
    sizes = np.bincount(membership)
    observed = (np.equal.outer(np.arange(len(sizes)), membership) @ mutated).T
    totals = passengers.coverage.totals
    mean = sum(
        passengers.rates[:, [each]] * totals(passengers.exposure[each], membership, len(sizes)) for each in CHANGING
    )
    excess = observed / sizes + np.expm1(-mean / sizes)
    return np.where(observed > 0, excess, -np.inf).argmax(axis=1)


def _shares(
    events: Events, passengers: Passengers, genes: np.ndarray, membership: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Genes × components: the mutations in each, and those expected if each fell anywhere in its own stratum."""
    n_genes, n_components = len(passengers.rates), membership.max() + 1
    events = events[np.isin(np.arange(n_genes), genes)[events.gene] & (events.effect != SILENT)]
    observed = np.bincount(events.gene * n_components + membership[events.carrier], minlength=n_genes * n_components)
    expected, cell = np.zeros((n_genes, n_components)), events.gene * N_STRATA + passengers.stratum_of(events)
    for effect in CHANGING:
        count = np.bincount(cell[events.effect == effect], minlength=n_genes * N_STRATA).reshape(n_genes, -1)[genes]
        groups = passengers.stratum[effect] * n_components + membership
        exposure = passengers.coverage.totals(passengers.exposure[effect], groups, N_STRATA * n_components, genes)
        exposure = exposure.reshape(len(genes), N_STRATA, n_components)
        expected[genes] += np.einsum("gs,gsc->gc", count / np.maximum(exposure.sum(axis=2), 1e-300), exposure)
    return observed.reshape(n_genes, -1), expected
