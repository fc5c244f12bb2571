"""Tests of a gene in subgroups that it has not helped to set up."""

import numpy as np

from genesift.genes.background import SILENT
from genesift.methods.mcgfinder.kernels.events import Events
from genesift.methods.mcgfinder.kernels.subgroups import Subgroups

from .passengers import CHANGING, N_STRATA, Passengers
from .recurrence import recurrence_pvalues
from .subgroups.partition import jaccard
from .tails import any_of, beta_binomial_mid_p

# Subgroups differ in their mutational processes, so a passenger's share in one varies too.
SHARE_CONCENTRATION = 80.0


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
    pvalues = np.ones((len(subgroups), len(passengers.rates)))
    for genes, membership in subgroups.views:
        own = events[np.isin(np.arange(len(passengers.rates)), genes)[events.gene]]
        for number, alike in enumerate(jaccard(subgroups.membership, membership, len(subgroups)).argmax(axis=1)):
            pvalues[number, genes] = recurrence_pvalues(own, passengers, membership == alike)[genes]
    return pvalues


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
        in_stratum = np.maximum(np.einsum("gsc->gs", exposure), 1e-300)
        expected[genes] += np.einsum("gs,gsc->gc", count / in_stratum, exposure)
    return observed.reshape(n_genes, -1), expected
