"""The passengers that each gene and patient of one cohort should have: the background, fitted to the cohort."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from genesift.genes.background import CLASSES, FRAMESHIFT, MISSENSE, NONSENSE, SILENT, Background
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.coverage import ALL, Coverage, filtered_out
from genesift.methods.mcgfinder.kernels.events import Events

from .tails import negative_binomial_log_mass

CHANGING = (MISSENSE, NONSENSE, FRAMESHIFT)
# The variance of each effect's log rate that a gene's silent mutations cannot show. Repeats make frameshifts vary most.
EFFECT_VARIANCE = np.array([0, 0.01, 0.1, 0.3])

# Patients fall into strata by their burden over the usual one, a factor of 2 apart.
BURDEN_RATIOS = 2.0 ** np.arange(-2, 10)
N_STRATA = len(BURDEN_RATIOS)
# Added to every count before burdens are compared, so that a few mutations make no hypermutator.
BURDEN_PRIOR = 5

# The slopes and the dispersion settle in three rounds. On a panel, its drivers take several passes within each.
ROUNDS, MOST_PASSES, SETTLED = 3, 30, 0.003
# An exome holds some 40 drivers of a cancer, and a panel is made to hold them too, as up to half of its genes.
USUAL_DRIVERS, MOST_DRIVER_SHARE = 40, 0.5
# How many times its passengers a driver may have: in all, or among its truncating mutations.
DRIVER_FOLDS = {MISSENSE: (2, 4, 8, 32), NONSENSE: (4, 8, 16, 64)}
# In mutations. A panel with fewer passengers than this keeps close to the level of the others.
PANEL_LEVEL_PRIOR = 10
# A standard deviation of 0.1 for the slope of a standardised covariate.
SLOPE_PRECISION = 100.0
# The built-in dispersion counts as much as some 300 genes with one passenger each.
DISPERSION_PRIOR_WEIGHT = 300.0
# No real exomes fit better. A panel's capture is not the exomes', and its drivers hide how much it departs from them.
LEAST_DISPERSION, LEAST_PANEL_DISPERSION = 0.02, 0.15
# A few genes are far off their rate, by local hypermutation, mismapping or deeper capture: more where the rates fit
# badly, and more again in a matrix, whose recurrent artefacts cannot be counted once.
WAYWARD_PER_DISPERSION = 0.2
WAYWARD_WITHOUT_SITES = 0.02
# A wayward gene's rate is far less certain. Its silent mutations beyond the first few say how far off it is.
WAYWARD_VARIANCE = 1.0
WAYWARD_SILENT = 2
# At even odds, an exome would have several genes flagged by chance.
FLAGGED_CHANCE = 0.99


def mutation_weights(odds: np.ndarray | float) -> np.ndarray:
    """By stratum, the log likelihood ratio of a mutation that has these odds of driving in a usual tumour.

    A driver's chance grows about as the 0.4th power of the burden, and a passenger's in proportion.
    """
    return np.log1p(odds * BURDEN_RATIOS ** (0.4 - 1))


# For a gene with twice as many driver mutations as passengers.
STRATUM_WEIGHTS = mutation_weights(2)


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

    def by_stratum(self, effect: int, among: np.ndarray | float = 1.0, genes: np.ndarray | slice = ALL) -> np.ndarray:
        """Genes × strata: expected counts in the patients that `among` marks."""
        exposure = self.coverage.totals(self.exposure[effect] * among, self.stratum[effect], N_STRATA, genes)
        return self.rates[genes, effect, None] * exposure

    def stratum_of(self, events: Events) -> np.ndarray:
        return self.stratum[events.effect, events.carrier]

    @cached_property
    def own_rate(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Given each gene's silent mutations, and for its being ordinary or wayward (2 × genes): the chance of that,
        the factor of its rate, and that factor's relative variance."""
        silent, expected = self.silent, self.silent_expected
        centre = np.array([np.ones(len(silent)), np.maximum(quotient(silent - WAYWARD_SILENT, expected), 1)])
        shape = 1 / (self.variance + np.c_[[0, WAYWARD_VARIANCE]])
        likelihood = negative_binomial_log_mass(silent, np.maximum(expected * centre, 1e-30), shape)
        chance = special.softmax(np.log(np.c_[[1 - self.wayward, self.wayward]]) + likelihood, axis=0)
        return chance, (shape + silent) / (shape / centre + expected), 1 / (shape + silent)

    def over_own_rates(self, genes: np.ndarray, test: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """P-values for `genes`, averaged over `own_rate`. `test` takes a column of factors, and their variances."""
        kinds = zip(*(each[:, genes] for each in self.own_rate), strict=True)
        return np.minimum(sum(chance * test(factor[:, None], variance) for chance, factor, variance in kinds), 1)

    @cached_property
    def own_factor(self) -> np.ndarray:
        """How far each gene's own silent mutations move its rate."""
        chance, factor, _ = self.own_rate
        return (chance * factor).sum(axis=0)

    @cached_property
    def own_variance(self) -> np.ndarray:
        """The relative variance of `own_factor`."""
        chance, factor, variance = self.own_rate
        return (chance * factor**2 * (1 + variance)).sum(axis=0) / self.own_factor**2 - 1

    @property
    def has_silent_excess(self) -> np.ndarray:
        """Whether each gene's silent mutations show it to be wayward."""
        return (self.own_rate[0][1] > FLAGGED_CHANCE) & (self.silent > self.silent_expected)


def fit_passengers(cohort: Cohort, background: Background) -> Passengers:
    """Each gene enters the fit by its chance of being no driver, so that a panel's many drivers do not raise it."""
    events, coverage = cohort.counted, cohort.coverage
    (n_genes, n_effects), n_panels = background.rates.shape, len(coverage.covers)
    exposure, stratum = _burdens(cohort, background)
    weights = STRATUM_WEIGHTS[stratum]
    weights *= quotient((exposure * weights).sum(axis=1), (exposure * weights**2).sum(axis=1))[:, None]
    weight, cell = weights[events.effect, events.carrier], coverage.panel[events.carrier] * n_effects + events.effect
    by_panel = sparse.coo_array((weight, (cell, events.gene)), shape=(n_panels * n_effects, n_genes))
    observed = np.bincount(events.gene * n_effects + events.effect, weight, n_genes * n_effects).reshape(n_genes, -1)
    panel_reach = np.column_stack([np.bincount(coverage.panel, each, n_panels) for each in exposure * weights])
    covers, count = coverage.covers.astype(float), observed[:, :FRAMESHIFT].sum(axis=1)

    def levelled(rates: np.ndarray, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rates, and a factor for each panel and effect, that give the weighted genes their observed counts."""
        found, due = (by_panel @ genes).reshape(n_panels, -1), (covers * genes) @ rates * panel_reach
        # An effect that is seen only in other genes gets one mutation.
        scale = quotient(found.sum(axis=0) + observed.any(axis=0), due.sum(axis=0))
        return rates * scale, (found + PANEL_LEVEL_PRIOR) / (due * scale + PANEL_LEVEL_PRIOR)

    usable = _usable_genes(cohort, background, count, (covers.T @ panel_reach)[:, MISSENSE])
    driver_share = np.minimum(USUAL_DRIVERS / covers.sum(axis=1).clip(1), MOST_DRIVER_SHARE)
    prior = (covers * (driver_share * panel_reach.any(axis=1))[:, None]).max(axis=0)
    least = LEAST_DISPERSION if coverage.spans_exome(background.rates[:, MISSENSE]) else LEAST_PANEL_DISPERSION
    design = np.column_stack([np.ones(n_genes), background.covariates])
    typical, slopes, dispersion = usable * (1 - prior), np.zeros(design.shape[1]), LEAST_PANEL_DISPERSION
    rates, level = levelled(background.rates, typical)
    for _ in range(ROUNDS):
        for _ in range(MOST_PASSES):
            before, expected = typical, rates * (covers.T @ (panel_reach * level))
            typical = usable * _passenger_chance(observed, expected, 1 / (dispersion + background.variance), prior)
            rates, level = levelled(rates, typical)
            if np.abs(typical - before) @ count <= SETTLED * (typical @ count):
                break
        mean = (rates * (covers.T @ (panel_reach * level)))[:, :FRAMESHIFT].sum(axis=1)
        step = regression_step(count, mean, design, slopes, dispersion, typical)
        slopes, bend = slopes + step, np.exp(design @ step)
        dispersion = max(_dispersion(count, mean * bend, background, typical), least)
        rates, level = levelled(rates * bend[:, None], typical)
    return Passengers(
        rates=rates,
        exposure=exposure * level[coverage.panel].T,
        stratum=stratum,
        coverage=coverage,
        variance=dispersion + background.variance,
        silent=observed[:, SILENT],
        silent_expected=rates[:, SILENT] * (covers.T @ (panel_reach * level)[:, SILENT]),
        typical=typical > 0.5,
        dispersion=dispersion,
        wayward=min(WAYWARD_PER_DISPERSION * dispersion + WAYWARD_WITHOUT_SITES * (events.site < 0).mean(), 0.5),
    )


def regression_step(
    count: np.ndarray,
    mean: np.ndarray,
    design: np.ndarray,
    slopes: np.ndarray,
    dispersion: float,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """One scoring step of a negative binomial regression, with a normal prior on all slopes but the intercept."""
    precision = np.r_[1e-6, np.full(len(slopes) - 1, SLOPE_PRECISION)]
    damping = weights / (1 + dispersion * mean)
    information = (design.T * (mean * damping)) @ design + np.diag(precision)
    return np.linalg.solve(information, design.T @ ((count - mean) * damping) - precision * slopes).clip(-1, 1)


def pooled_variance(parts: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """The relative variance of each row's sum, where its parts vary independently by these relative variances."""
    return quotient(parts, parts.sum(axis=1, keepdims=True)) ** 2 @ variances


def quotient(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """0 where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.inf)


def _usable_genes(cohort: Cohort, background: Background, count: np.ndarray, reach: np.ndarray) -> np.ndarray:
    sequenced = cohort.coverage.sequenced
    usable = sequenced & background.well_measured
    usable &= ~filtered_out(count, background.rates[:, MISSENSE] * reach * usable, background.residues)
    return usable if count[usable].any() else sequenced


def _passenger_chance(observed: np.ndarray, expected: np.ndarray, shape: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The chance that each gene is no driver, by its counts. `prior` is the chance that it is one."""
    ratios = []
    for first, folds in DRIVER_FOLDS.items():
        count, mean = observed[:, first:].sum(axis=1), expected[:, first:].sum(axis=1)
        pull = mean / (mean + shape)
        ratios += [count * np.log(fold) - (count + shape) * np.log1p((fold - 1) * pull) for fold in folds]
    # Beyond 50 a gene is a driver all the same, and the exponential would overflow.
    return (1 - prior) / (1 - prior + prior * np.exp(np.minimum(ratios, 50)).mean(axis=0))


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
    # A frameshift weighs less in a tumour that is rich in either kind.
    of_points, of_frameshifts = ratios[0], np.maximum(*ratios)
    ratio = np.array([of_frameshifts if effect == FRAMESHIFT else of_points for effect in range(len(CLASSES))])
    stratum = np.round(np.log2(ratio / BURDEN_RATIOS[0])).clip(0, N_STRATA - 1).astype(int)
    # Panels often come without their silent mutations, so each has its own share of them.
    is_point = events.effect != FRAMESHIFT
    panel, n_panels = coverage.panel[events.carrier[is_point]], len(coverage.covers)
    n_silent = np.bincount(panel, events.effect[is_point] == SILENT, n_panels)
    silent = quotient(n_silent, np.bincount(panel, minlength=n_panels))[coverage.panel]
    points, frameshifts = exposures
    return np.array([points * silent, points * (1 - silent), points * (1 - silent), frameshifts]), stratum


def _dispersion(count: np.ndarray, mean: np.ndarray, background: Background, genes: np.ndarray) -> float:
    """By moments over the weighted genes, drawn toward the background's usual value where the cohort is small."""
    # The inverse of the squared residual's variance, at a dispersion of 0.1.
    weight = genes / (1 + 0.1 * mean) ** 2
    excess = (count - mean) ** 2 - count - background.variance * mean**2
    prior = DISPERSION_PRIOR_WEIGHT
    return (weight @ excess + prior * background.dispersion) / (weight @ mean**2 + prior)
