"""What a gene's row says beside its p-values: counts, how far they exceed the passengers, and its role."""

import numpy as np
import pandas as pd
from scipy import special

from genesift.genes.background import FRAMESHIFT, MISSENSE, NONSENSE, SILENT
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import Events, paired

from .combination import LARGEST_TELLING_P
from .passengers import CHANGING, EFFECT_VARIANCE, Passengers, pooled_variance, quotient

# Each side of a 95% interval.
TAIL = 0.025
# Intervals are worked out once for all genes whose gamma shapes agree to 2%.
SHAPE_STEP = 0.02
# After the 20/20 rule of Vogelstein et al. (2013), with a gap between the roles in which a gene has neither.
SUPPRESSOR_TRUNCATING, ONCOGENE_TRUNCATING, ONCOGENE_AT_HOTSPOTS = 0.2, 0.1, 0.2
# Fewer carriers at hotspots cannot show that truncating mutations are lacking.
FEWEST_AT_HOTSPOTS = 3


def carriers(events: Events, effects: tuple[int, ...], n_genes: int) -> np.ndarray:
    """The number of patients with any of these effects in each gene."""
    rows = np.flatnonzero(np.isin(events.effect, effects))
    pairs = np.sort(events.carrier[rows] * np.int64(n_genes) + events.gene[rows])
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % n_genes, minlength=n_genes)


def effect_columns(cohort: Cohort, passengers: Passengers, pvalues: np.ndarray) -> dict[str, np.ndarray]:
    """`pvalues` tell which genes show no selection. What the input cannot give is missing, not 0."""
    events, n_genes = cohort.mutations, len(cohort.genes)
    missing = np.full(n_genes, np.nan)
    n_samples, is_plain = np.bincount(cohort.patient_of_sample), passengers.typical & (pvalues >= LARGEST_TELLING_P)
    ratios: dict[str, np.ndarray] = {}
    counts = {
        "n_mutated": cohort.n_mutated,
        "expected": _expected(cohort, passengers, CHANGING, cohort.n_mutated, is_plain, n_samples),
    }
    for name, ratio, effects in (
        ("n_carriers", "ratio", CHANGING),
        ("n_missense", "ratio_missense", (MISSENSE,)),
        ("n_truncating", "ratio_truncating", (NONSENSE, FRAMESHIFT)),
    ):
        counts[name], *bounds = missing, missing, missing, missing
        if cohort.has_classes or effects == CHANGING:
            counts[name] = carriers(events, effects, n_genes)
            expected = _expected(cohort, passengers, effects, counts[name], is_plain, np.ones(cohort.n_patients))
            bounds = ratio_with_interval(counts[name], expected, _rate_variance(passengers, effects))
        ratios |= dict(zip((ratio, f"{ratio}_low", f"{ratio}_high"), bounds, strict=True))
    n_sites = np.bincount(cohort.counted.gene[cohort.counted.effect != SILENT], minlength=n_genes)
    n_silent = carriers(events, (SILENT,), n_genes)
    counts["n_sites"] = n_sites if cohort.has_sites else missing
    counts["n_silent"] = n_silent if n_silent.any() else missing
    return counts | ratios


def ratio_with_interval(count: np.ndarray, expected: np.ndarray, variance: np.ndarray) -> list[np.ndarray]:
    """Count over expected, and the ratios that a negative binomial test rejects on neither side.

    `variance` is that of the true expectation relative to the given one. Where nothing is expected, all are missing.
    """
    steps = np.round(np.log(variance) / SHAPE_STEP)
    cell = pd.factorize(paired(count, (steps - steps.min()).astype(int)))[0]
    example = np.zeros(cell.max() + 1, int)
    example[cell] = np.arange(len(cell))
    k, shape = count[example], np.exp(-SHAPE_STEP * steps[example])
    # The tail at k of a negative binomial with mean m is the incomplete beta function at shape / (m + shape).
    low = np.where(k > 0, shape * (1 / special.betaincinv(shape, np.maximum(k, 1), 1 - TAIL) - 1), 0)
    high = shape * (1 / special.betaincinv(shape, k + 1, TAIL) - 1)
    return [each / np.where(expected > 0, expected, np.nan) for each in (count, low[cell], high[cell])]


def roles(genes: pd.DataFrame, at_hotspots: np.ndarray) -> np.ndarray:
    """Each gene's role, were it a driver. `at_hotspots` counts its missense carriers at recurrent residues."""
    truncated = quotient(genes["n_truncating"], genes["n_carriers"])
    is_suppressor = (truncated >= SUPPRESSOR_TRUNCATING) & (genes["ratio_truncating_low"] > 1)
    has_hotspots = at_hotspots >= np.maximum(ONCOGENE_AT_HOTSPOTS * genes["n_carriers"], FEWEST_AT_HOTSPOTS)
    # A list of missense mutations alone cannot show that truncating ones are lacking.
    is_oncogene = (truncated <= ONCOGENE_TRUNCATING) & has_hotspots & truncated.any()
    return np.select([is_suppressor, is_oncogene], ["suppressor", "oncogene"], "").astype(object)


def _expected(
    cohort: Cohort,
    passengers: Passengers,
    effects: tuple[int, ...],
    observed: np.ndarray,
    is_plain: np.ndarray,
    counts_as: np.ndarray,
) -> np.ndarray:
    """The carriers that passengers alone would give. Each patient `counts_as` one, or as its number of samples."""
    stratum = np.unique(passengers.stratum[MISSENSE], return_inverse=True)[1]

    def totals(values: np.ndarray) -> np.ndarray:
        return cohort.coverage.totals(values, stratum, stratum.max() + 1)

    mean = sum(passengers.rates[:, [effect]] * totals(passengers.exposure[effect]) for effect in effects)
    each = quotient(mean * passengers.own_factor[:, None], totals(np.ones(cohort.n_patients)))
    expected = -(totals(counts_as) * np.expm1(-each)).sum(axis=1)
    # The rates count a site once, and the carriers that repeat one are added in proportion, as in the plain genes.
    scale = quotient(observed[is_plain].sum(), expected[is_plain].sum())
    return np.minimum(expected * max(scale, 1), totals(counts_as).sum(axis=1))


def _rate_variance(passengers: Passengers, effects: tuple[int, ...]) -> np.ndarray:
    """How uncertain each gene's passenger rate in these effects is, given its silent mutations."""
    parts = passengers.rates[:, effects] * passengers.exposure[effects, :].sum(axis=1)
    return passengers.own_variance + pooled_variance(parts, EFFECT_VARIANCE[list(effects)])
