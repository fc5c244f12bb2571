"""Evidence from the catalogue's pattern: a gene's mutations, each weighed by how typical it is of that driver."""

import numpy as np

from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT
from genesift.methods.mcgfinder.kernels.cohort import Cohort

from .combination import combined_pvalues
from .evidence import Evidence
from .hotspots import hotspot_pvalues
from .knowledge import LEAST_SELECTED, Knowledge
from .passengers import EFFECT_VARIANCE, Passengers, mutation_weights, pooled_variance
from .tails import lattice_sum_mid_p

# A gene's mutations fall into kinds: missense off its spots, truncating, and missense at spots in five tiers.
ELSEWHERE, TRUNCATING, FIRST_TIER, N_KINDS = 0, 1, 2, 7
# Drivers favour each tier's spots this many times more than the last's.
TIER_STEP = 3.0
# Residues recur partly because they are mutable. In passenger genes, those that recur in other cohorts are mutated
# about three times as often as the rest, and eight times if they are arginines, whose codons have CpG.
SPOT_MUTABILITY, ARGININE_MUTABILITY = 3.0, 8.0
# As `EFFECT_VARIANCE`. Truncating mutations and the tiers are each a mixture, and vary about alike.
KIND_VARIANCE = np.r_[EFFECT_VARIANCE[MISSENSE], np.full(N_KINDS - 1, 0.15)]
# The test aims at drivers on the edge of being found: this many mutations, and as many standard deviations.
AIMED_EXCESS = 2.0


def pattern_pvalues(cohort: Cohort, passengers: Passengers, evidence: Evidence, knowledge: Knowledge) -> np.ndarray:
    """Missing for a gene that the catalogue has no pattern for."""
    has_pattern = (knowledge.selected > LEAST_SELECTED) & cohort.tested
    genes, row_of = np.flatnonzero(has_pattern), np.cumsum(has_pattern) - 1
    pvalues = np.full(len(has_pattern), np.nan)
    if not len(genes):
        return pvalues
    tier, of_passengers, of_drivers = _spot_tiers(knowledge, evidence.lengths, genes)
    means = of_passengers[:, :, None] * passengers.by_stratum(MISSENSE, genes=genes)[:, None]
    means[:, TRUNCATING] = sum(passengers.by_stratum(effect, genes=genes) for effect in (NONSENSE, FRAMESHIFT))
    expected = means.sum(axis=2)
    by_class = expected[:, TRUNCATING] / expected.sum(axis=1).clip(1e-30)
    of_drivers[:, TRUNCATING] = knowledge.truncating_share[genes] if "truncating" in evidence.pvalues else by_class
    of_drivers += of_passengers * (1 - of_drivers.sum(axis=1, keepdims=True)).clip(0)
    excess = AIMED_EXCESS * (1 + np.sqrt(expected.sum(axis=1, keepdims=True)))
    odds = excess * of_drivers / np.where(expected > 0, expected, np.inf)

    events = cohort.counted[has_pattern[cohort.counted.gene] & (cohort.counted.effect != SILENT)]
    kind = np.where(events.effect == MISSENSE, np.append(tier, ELSEWHERE)[knowledge.spot_of(events)], TRUNCATING)
    row, weights = row_of[events.gene], mutation_weights(odds[:, :, None])
    total = np.bincount(row, weights[row, kind, passengers.stratum_of(events)], len(genes))
    unseen_variance = pooled_variance((means * weights**2).sum(axis=2), KIND_VARIANCE)
    occupied = means.any(axis=0)
    means, weights = means[:, occupied], weights[:, occupied]
    tests = {
        "recurrence": passengers.over_own_rates(
            genes,
            lambda factor, variance: lattice_sum_mid_p(
                total, means * factor, weights, 1 / (variance + unseen_variance)
            ),
        )
    }
    if evidence.sites is not None:
        # Elsewhere, a repeat is no part of the pattern, and may be an artefact.
        at_spot = knowledge.spot_of(evidence.sites) >= 0
        tests["hotspot"] = hotspot_pvalues(evidence.sites[at_spot], evidence.site_tails[at_spot], len(pvalues))[genes]
    pvalues[genes] = combined_pvalues(tests)
    return pvalues


def _spot_tiers(
    knowledge: Knowledge, lengths: np.ndarray, genes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each spot's kind; and `genes` × kinds: the shares of missense passengers, and at spots of driver mutations."""
    gene = knowledge.spot_gene
    mutability = np.where(knowledge.spot_amino_acid == ord("R"), ARGININE_MUTABILITY, SPOT_MUTABILITY)
    of_passengers = mutability / (lengths + np.bincount(gene, mutability, len(lengths)))[gene]
    steps = np.log(knowledge.spot_share / of_passengers) / np.log(TIER_STEP)
    tier = (FIRST_TIER + steps).clip(FIRST_TIER, N_KINDS - 1).astype(int)
    shares = np.zeros((2, len(lengths), N_KINDS))
    np.add.at(shares[0], (gene, tier), of_passengers)
    np.add.at(shares[1], (gene, tier), knowledge.spot_share)
    passengers, drivers = shares[:, genes]
    passengers[:, ELSEWHERE] = 1 - passengers.sum(axis=1)
    return tier, passengers, drivers
