"""Evidence from counts: more protein-changing mutations than passengers explain, and more of them truncating."""

import numpy as np
from scipy import special

from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT
from genesift.methods.mcgfinder.kernels.events import Events

from .passengers import STRATUM_WEIGHTS, Passengers
from .tails import beta_binomial_mid_p, negative_binomial_log_mass, weighted_sum_mid_p

CHANGING = (MISSENSE, NONSENSE, FRAMESHIFT)
# The variance of each effect's log rate that a gene's silent mutations cannot show.
EFFECT_VARIANCE = np.array([0.01, 0.1, 0.3])
# A wayward gene's rate is far less certain. Its silent mutations beyond the first few say how far off it is.
WAYWARD_VARIANCE = 1.0
WAYWARD_SILENT = 2
TRUNCATING_CONCENTRATION = 100.0


def recurrence_pvalues(events: Events, passengers: Passengers, among: np.ndarray | None = None) -> np.ndarray:
    """Test each gene's weighted count, given its silent mutations. `among` marks the patients to count."""
    chosen = np.ones(passengers.exposure.shape[1], bool) if among is None else among
    events = events[(events.effect != SILENT) & chosen[events.carrier]]
    total = np.bincount(events.gene, STRATUM_WEIGHTS[passengers.stratum_of(events)], len(passengers.rates))
    pvalues, genes = np.ones(len(total)), np.flatnonzero(total)
    if not len(genes):
        return pvalues
    by_effect = np.array([passengers.by_stratum(effect, chosen)[genes] for effect in CHANGING])
    parts = by_effect @ STRATUM_WEIGHTS**2 + 1e-30
    unseen_variance = EFFECT_VARIANCE @ (parts / parts.sum(axis=0)) ** 2
    occupied = by_effect.any(axis=(0, 1))
    means, weights = by_effect.sum(axis=0)[:, occupied], STRATUM_WEIGHTS[occupied]

    silent, expected = passengers.silent[genes], passengers.silent_expected[genes]
    tails, log_odds = [], []
    far_off = np.maximum((silent - WAYWARD_SILENT) / np.maximum(expected, 1e-30), 1)
    for share, centre, extra in ((1 - passengers.wayward, 1, 0), (passengers.wayward, far_off, WAYWARD_VARIANCE)):
        shape = 1 / (passengers.variance[genes] + extra)
        log_odds.append(np.log(share) + negative_binomial_log_mass(silent, expected * centre, shape))
        factor, variance = (shape + silent) / (shape / centre + expected), 1 / (shape + silent) + unseen_variance
        tails.append(weighted_sum_mid_p(total[genes], means * factor[:, None], weights, 1 / variance))
    pvalues[genes] = (special.softmax(log_odds, axis=0) * tails).sum(axis=0)
    return pvalues.clip(max=1)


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
