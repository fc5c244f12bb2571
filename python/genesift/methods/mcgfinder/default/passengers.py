"""The passengers that each gene and patient of one cohort should have: the background, fitted to the cohort."""

from dataclasses import dataclass

import numpy as np

from genesift.genes.background import CLASSES, FRAMESHIFT, MISSENSE, SILENT, Background
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.coverage import Coverage
from genesift.methods.mcgfinder.kernels.events import Events

from .tails import negative_binomial_tail

# Patients fall into strata by their burden, a factor of 2 apart. A driver's chance grows more slowly with the burden
# than a passenger's, so a mutation weighs the log likelihood ratio of a gene with twice the passengers' frequency.
BURDEN_RATIOS = 2.0 ** np.arange(-2, 10)
STRATUM_WEIGHTS = np.log1p(2 * BURDEN_RATIOS**-0.6)
N_STRATA = len(BURDEN_RATIOS)
# Added to every count before burdens are compared, so that a few mutations make no hypermutator.
BURDEN_PRIOR = 5

ROUNDS = 3
OUTLIER_P = 1e-3
SLOPE_PRECISION = 100.0
DISPERSION_PRIOR_WEIGHT = 300.0
LEAST_DISPERSION = 0.02
FIRST_DISPERSION = 0.25
# A few genes are far off their rate, by local hypermutation, mismapping or deeper capture: more where the rates fit
# badly, and more again in a matrix, whose recurrent artefacts cannot be counted once.
WAYWARD_PER_DISPERSION = 0.2
WAYWARD_WITHOUT_SITES = 0.02


@dataclass(frozen=True)
class Passengers:
    """A patient's expected count in a sequenced gene is rates[gene, effect] × exposure[effect, patient].

    Attributes
    ----------
    stratum
        Effects × patients: the position in `BURDEN_RATIOS`.
    variance
        Of each gene's true rate, relative to the fitted one.
    silent, silent_expected
        Weighted counts, scaled to have a Poisson count's variance.
    typical
        The genes that the fit rests on.
    wayward
        The share of genes that are far off their rate.
    """

    rates: np.ndarray
    exposure: np.ndarray
    stratum: np.ndarray
    coverage: Coverage
    variance: np.ndarray
    silent: np.ndarray
    silent_expected: np.ndarray
    typical: np.ndarray
    dispersion: float
    wayward: float

    def by_stratum(self, effect: int, among: np.ndarray | float = 1.0) -> np.ndarray:
        """Genes × strata: expected counts in the patients that `among` marks."""
        exposure = self.coverage.totals(self.exposure[effect] * among, self.stratum[effect], N_STRATA)
        return self.rates[:, [effect]] * exposure

    def stratum_of(self, events: Events) -> np.ndarray:
        return self.stratum[events.effect, events.carrier]

    @property
    def own_factor(self) -> np.ndarray:
        """How far each gene's own silent mutations move its rate."""
        return (1 + self.variance * self.silent) / (1 + self.variance * self.silent_expected)


def fit_passengers(cohort: Cohort, background: Background) -> Passengers:
    events, coverage = cohort.counted, cohort.coverage
    n_genes, n_effects = background.rates.shape
    exposure, stratum = _burdens(cohort, background)
    weights = STRATUM_WEIGHTS[stratum]
    weights *= _ratio((exposure * weights).sum(axis=1), (exposure * weights**2).sum(axis=1))[:, None]
    cell = events.gene * n_effects + events.effect
    observed = np.bincount(cell, weights[events.effect, events.carrier], n_genes * n_effects).reshape(n_genes, -1)
    everyone = np.zeros(cohort.n_patients, int)
    reach = np.hstack([coverage.totals(each, everyone, 1) for each in exposure * weights])

    usable = coverage.sequenced & background.well_measured
    usable = usable if observed[usable].any() else coverage.sequenced
    design = np.column_stack([np.ones(n_genes), background.covariates])
    rates, typical, slopes, dispersion = background.rates, usable, np.zeros(design.shape[1]), FIRST_DISPERSION
    count, changing = observed[:, :FRAMESHIFT].sum(axis=1), observed[:, MISSENSE:].sum(axis=1)
    for _ in range(ROUNDS):
        rates = _scaled(rates, reach, observed, typical)
        mean = (rates * reach)[:, MISSENSE:].sum(axis=1)
        typical = usable & (negative_binomial_tail(changing, mean, 1 / (dispersion + background.variance)) > OUTLIER_P)
        rates = _scaled(rates, reach, observed, typical)
        mean = (rates * reach)[:, :FRAMESHIFT].sum(axis=1)
        step = regression_step(count[typical], mean[typical], design[typical], slopes, dispersion)
        slopes, rates = slopes + step, rates * np.exp(design @ step)[:, None]
        dispersion = _dispersion(count[typical], (mean * np.exp(design @ step))[typical], background, typical)
    rates = _scaled(rates, reach, observed, typical)
    silent, silent_expected = observed[:, SILENT], (rates * reach)[:, SILENT]
    variance = dispersion + background.variance
    wayward = min(WAYWARD_PER_DISPERSION * dispersion + WAYWARD_WITHOUT_SITES * (events.site < 0).mean(), 0.5)
    return Passengers(
        rates, exposure, stratum, coverage, variance, silent, silent_expected, typical, dispersion, wayward
    )


def regression_step(
    count: np.ndarray, mean: np.ndarray, design: np.ndarray, slopes: np.ndarray, dispersion: float
) -> np.ndarray:
    """One scoring step of a negative binomial regression, with a normal prior on all slopes but the intercept."""
    precision = np.r_[1e-6, np.full(len(slopes) - 1, SLOPE_PRECISION)]
    damping = 1 / (1 + dispersion * mean)
    information = (design.T * (mean * damping)) @ design + np.diag(precision)
    return np.linalg.solve(information, design.T @ ((count - mean) * damping) - precision * slopes).clip(-1, 1)


def expected_samples(cohort: Cohort, passengers: Passengers) -> np.ndarray:
    """The number of samples in which passengers alone would change each gene."""
    stratum, coverage = passengers.stratum[MISSENSE], cohort.coverage
    mean = sum(
        passengers.rates[:, [effect]] * coverage.totals(passengers.exposure[effect], stratum, N_STRATA)
        for effect in range(MISSENSE, len(CLASSES))
    )
    n_patients = coverage.totals(np.ones(cohort.n_patients), stratum, N_STRATA)
    n_samples = coverage.totals(np.bincount(cohort.patient_of_sample), stratum, N_STRATA)
    expected = -(n_samples * np.expm1(-_ratio(mean * passengers.own_factor[:, None], n_patients))).sum(axis=1)
    # The rates count a site once, and the samples that repeat one are added in proportion.
    scale = _ratio(cohort.n_mutated[passengers.typical].sum(), expected[passengers.typical].sum())
    return np.minimum(expected * max(scale, 1), n_samples.sum(axis=1))


def _burdens(cohort: Cohort, background: Background) -> tuple[np.ndarray, np.ndarray]:
    """Each patient's mutations per unit of sequenced rate, and its stratum. Frameshifts have their own of both."""
    events, coverage = cohort.counted, cohort.coverage
    territory = np.maximum(coverage.covers @ background.rates[:, MISSENSE], 1e-12)[coverage.panel]
    exposures, ratios = [], []
    for is_of_kind in (events.effect != FRAMESHIFT, events.effect == FRAMESHIFT):
        count = np.bincount(events.carrier[is_of_kind], minlength=cohort.n_patients)
        usual = np.expm1(np.bincount(coverage.panel, np.log1p(count)) / np.bincount(coverage.panel))[coverage.panel]
        exposures.append(count / territory)
        ratios.append((count + BURDEN_PRIOR) / (usual + BURDEN_PRIOR))
    kind = (np.arange(len(CLASSES)) == FRAMESHIFT).astype(int)
    ratio = np.maximum.accumulate(ratios)[kind]
    stratum = np.round(np.log2(ratio / BURDEN_RATIOS[0])).clip(0, N_STRATA - 1).astype(int)
    # Panels often come without their silent mutations, so each has its own share of them.
    is_point = events.effect != FRAMESHIFT
    panel, n_panels = coverage.panel[events.carrier[is_point]], len(coverage.covers)
    n_silent = np.bincount(panel, events.effect[is_point] == SILENT, n_panels)
    silent = _ratio(n_silent, np.bincount(panel, minlength=n_panels))[coverage.panel]
    points, frameshifts = exposures
    return np.array([points * silent, points * (1 - silent), points * (1 - silent), frameshifts]), stratum


def _scaled(rates: np.ndarray, reach: np.ndarray, observed: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """Rates that give each effect its observed total in these genes. An effect seen only elsewhere gets one more."""
    total = observed[genes].sum(axis=0) + observed.any(axis=0)
    return rates * _ratio(total, (rates * reach)[genes].sum(axis=0))


def _dispersion(count: np.ndarray, mean: np.ndarray, background: Background, genes: np.ndarray) -> float:
    """By moments, drawn toward the background's usual value where the cohort is small."""
    weight = 1 / (1 + 0.1 * mean) ** 2
    excess = (count - mean) ** 2 - count - background.variance[genes] * mean**2
    prior = DISPERSION_PRIOR_WEIGHT
    return max((weight @ excess + prior * background.dispersion) / (weight @ mean**2 + prior), LEAST_DISPERSION)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.inf)
