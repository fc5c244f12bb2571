"""Evidence from counts: more protein-changing mutations than passengers explain, and more of them truncating."""

import numpy as np

from genesift.genes.background import MISSENSE, SILENT
from genesift.methods.mcgfinder.kernels.events import Events

from .passengers import CHANGING, EFFECT_VARIANCE, STRATUM_WEIGHTS, Passengers, pooled_variance
from .tails import beta_binomial_mid_p, weighted_sum_mid_p

# A passenger's truncating share, about a tenth, varies between genes by about 0.03.
TRUNCATING_CONCENTRATION = 100.0


def recurrence_pvalues(events: Events, passengers: Passengers, among: np.ndarray | None = None) -> np.ndarray:
    """Test each gene's weighted count, given its silent mutations. `among` marks the patients to count."""
    chosen = np.ones(passengers.exposure.shape[1], bool) if among is None else among
    events = events[(events.effect != SILENT) & chosen[events.carrier]]
    total = np.bincount(events.gene, STRATUM_WEIGHTS[passengers.stratum_of(events)], len(passengers.rates))
    pvalues, genes = np.ones(len(total)), np.flatnonzero(total)
    if not len(genes):
        return pvalues
    by_effect = np.stack([passengers.by_stratum(effect, chosen, genes) for effect in CHANGING], axis=1)
    unseen_variance = pooled_variance(by_effect @ STRATUM_WEIGHTS**2, EFFECT_VARIANCE[MISSENSE:])
    occupied = by_effect.any(axis=(0, 1))
    means, weights = by_effect.sum(axis=1)[:, occupied], STRATUM_WEIGHTS[occupied]
    pvalues[genes] = passengers.over_own_rates(
        genes,
        lambda factor, variance: weighted_sum_mid_p(
            total[genes], means * factor, weights, 1 / (variance + unseen_variance)
        ),
    )
    return pvalues


def truncating_pvalues(events: Events, passengers: Passengers) -> np.ndarray:
    """Test how many of a gene's protein-changing mutations truncate it, given who carries them."""
    events, n_genes = events[events.effect != SILENT], len(passengers.rates)
    missense, nonsense, frameshift = (
        passengers.rates[events.gene, effect] * passengers.exposure[effect, events.carrier] for effect in CHANGING
    )
    trials = np.bincount(events.gene, minlength=n_genes)
    expected = np.bincount(events.gene, (nonsense + frameshift) / (missense + nonsense + frameshift), n_genes)
    count = np.bincount(events.gene[events.effect != MISSENSE], minlength=n_genes)
    return beta_binomial_mid_p(count, trials, expected / np.maximum(trials, 1), TRUNCATING_CONCENTRATION)
