"""Fit the built-in passenger rates on the cohorts in ../shared/data.

    python scripts/fit_background.py

A gene's four log rates, one for each class of mutation, have a joint normal prior round a regression on properties of
the gene. Each cohort bends that regression in its own way. Wherever a gene has more protein-changing mutations than
the model explains, all of them are ignored and its silent mutations decide, so that drivers get a passenger's rate.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from anndata import AnnData

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.genes.background import BACKGROUND_FILE, CLASSES, FRAMESHIFT, MISSENSE, NONSENSE, SILENT, Background
from genesift.genes.names import annotation, match
from genesift.methods.mcgfinder.default.passengers import regression_step
from genesift.methods.mcgfinder.default.tails import negative_binomial_tail
from genesift.methods.mcgfinder.inputs.cohort import prepare
from genesift.methods.mcgfinder.kernels.events import per_value, representatives
from genesift.methods.mcgfinder.options import McgfinderOptions

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
GENES = annotation().filter("protein_coding")["symbol"].sort().to_numpy()
N_CLASSES = len(CLASSES)
MITOCHONDRIAL = np.isin(
    GENES, ["ATP6", "ATP8", "COX1", "COX2", "COX3", "CYTB", "ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6"]
)

# Hypermutated patients have their own spectrum, so they form a batch of their own, if they give enough to fit.
HYPERMUTATED_RATIO, FEWEST_MUTATIONS = 5, 300
# In mutations: a gene with fewer keeps close to the usual composition.
TRAIT_PRIOR = 6
# Replication timing changes over a few megabases, or about a dozen genes.
NEIGHBOURS, NEIGHBOUR_DECAY, NEIGHBOUR_BASES = 12, 0.85, 2e6
# The set of selected genes hardly changes after the third.
ROUNDS = 5
# What one cohort typically leaves unexplained, and the p-value beyond which a gene's count is taken for selection.
DISPERSION, OUTLIER_P = 0.07, 1e-3
# In standard deviations: only silent mutations beyond this lift a gene.
SILENT_MARGIN = 2
# Where EM starts: the classes share most of a gene's departure, and the rarer ones add more of their own.
FIRST_COVARIANCE = np.full((N_CLASSES, N_CLASSES), 0.08) + np.diag([0.03, 0.02, 0.1, 0.3])
# Newer capture kits cover what these cohorts missed, so a rate may not fall far below its regression.
LOWEST_RESIDUAL = -0.7
# Such genes fall outside `well_measured`. One that was never seen gets a protein of the mean length.
POORLY_COVERED_VARIANCE, UNSEEN_VARIANCE, UNSEEN_RESIDUES = 0.3, 1.5, 600
# Mitochondrial DNA mutates many times faster than the nucleus's, and only some pipelines call it.
MITOCHONDRIAL_LIFT, MITOCHONDRIAL_VARIANCE = 1.0, 10.0


@dataclass(frozen=True)
class Summary:
    """One cohort, by gene. `counts` is batches × genes × classes: the usual patients, then any hypermutated ones."""

    counts: np.ndarray
    traits: dict[str, np.ndarray]
    last_residue: np.ndarray
    chromosome: np.ndarray
    position: np.ndarray


def cohort_files() -> dict[str, Path]:
    return {file.name.split(".")[0]: file for file in sorted(DATA.glob("tcga*/*.maf.gz"))}


def summarise(adata: AnnData) -> Summary:
    n_genes = len(GENES)
    flat = Background(GENES, np.ones((n_genes, N_CLASSES)), np.zeros(n_genes), np.ones(n_genes), np.empty((n_genes, 0)))
    events = prepare(adata, flat, complete(McgfinderOptions, sequenced="exome"), Account(), []).mutations
    # A patient's second hit counts here, or the longest genes' rates would come out too low.
    events = events[representatives(events)]
    burden = np.bincount(events.carrier)
    is_hypermutated = (burden > max(HYPERMUTATED_RATIO * np.median(burden), FEWEST_MUTATIONS))[events.carrier]
    batches = [batch for batch in (events[~is_hypermutated], events[is_hypermutated]) if len(batch) > FEWEST_MUTATIONS]
    counts = [np.bincount(each.gene * N_CLASSES + each.effect, minlength=n_genes * N_CLASSES) for each in batches]

    rows = adata.uns["mutations"]
    rows = rows.assign(gene=per_value(rows["gene"], lambda names: match(names, GENES))).query("gene >= 0")
    rows = rows[rows["ref"].isin(list("ACGT")) & rows["alt"].isin(list("ACGT"))]
    rows = rows.drop_duplicates(["gene", "position", "alt"])
    change = rows["ref"].astype(object) + rows["alt"].astype(object)
    marks = {
        "gc": rows["ref"].isin(["C", "G"]),
        "c_to_t": change.isin(["CT", "GA"]),
        "c_to_g": change.isin(["CG", "GC"]),
        "gc_codons": rows["ref_aa"].isin(list("GAPR")),
        "at_codons": rows["ref_aa"].isin(list("FYINK")),
    }
    traits = {}
    for name, mark in marks.items():
        # Expected by class, or selection on a gene would show as its composition.
        usual = mark.groupby(rows["variant_class"], observed=True).transform("mean")
        traits[name] = np.array([np.bincount(rows["gene"], each, n_genes) for each in (mark, usual)])
    rows = rows.assign(chromosome=rows["chromosome"].astype(object)).groupby("gene")
    places = rows.agg({"residue": "max", "chromosome": "first", "position": "median"}).reindex(range(n_genes))
    return Summary(
        np.reshape(counts, (len(batches), n_genes, N_CLASSES)).astype(float),
        traits,
        places["residue"].fillna(0).to_numpy(),
        places["chromosome"].fillna("").to_numpy(str),
        places["position"].fillna(0).to_numpy(),
    )


def fit_background(cohorts: list[Summary]) -> pl.DataFrame:
    totals = sum(cohort.counts.sum(axis=0) for cohort in cohorts)
    n_seen = totals.sum(axis=1)
    # The largest of n uniform draws falls short of their range by a share of 1 / (n + 1).
    residues = np.max([cohort.last_residue for cohort in cohorts], axis=0) * (n_seen + 1) / np.maximum(n_seen, 1)
    seen = (n_seen >= 3) & (residues > 20)
    residues = np.where(seen, residues, UNSEEN_RESIDUES)
    points = totals[:, :NONSENSE].sum(axis=1)
    density = np.log((points + 3) / (residues * points.sum() / residues[seen].sum() + 3))
    covered = seen & (density > -1)

    def standardised(values: np.ndarray) -> np.ndarray:
        return np.where(seen, (values - values[covered].mean()) / values[covered].std(), 0).clip(-4, 4)

    places = _places(cohorts)
    traits = _traits(cohorts) | {"log_length": np.log(residues)}
    traits["regional_rate"] = _regional(density, covered, *places)
    traits["regional_gc"] = _regional(traits["codon_gc"] + 3 * traits["gc"], covered, *places)
    covariates = {name: standardised(values) for name, values in traits.items()}
    # Scaled so that the prior on slopes leaves room for a cohort of one sex.
    covariates |= {"chromosome_x": 2.0 * (places[0] == "X"), "chromosome_y": 8.0 * (places[0] == "Y")}
    design = np.column_stack([np.ones(len(GENES)), *covariates.values()])

    prior = np.column_stack([_regression(count, residues, design, covered) for count in totals.T])
    log_rates, variance = _posterior(cohorts, prior, design, covered)
    log_rates = np.where(seen[:, None], np.maximum(log_rates, prior + LOWEST_RESIDUAL), prior)
    covariates["own_rate"] = standardised((log_rates - prior)[:, MISSENSE]) * covered
    variance += POORLY_COVERED_VARIANCE * ~covered[:, None]
    log_rates += np.where(seen[:, None], variance / 2, 0) + MITOCHONDRIAL_LIFT * MITOCHONDRIAL[:, None]
    uncertainty = np.select([MITOCHONDRIAL, seen], [MITOCHONDRIAL_VARIANCE, variance[:, MISSENSE]], UNSEEN_VARIANCE)
    table = {
        **{name: values.round(2) for name, values in zip(CLASSES, log_rates.T, strict=True)},
        "variance": uncertainty.round(3),
        "residues": np.exp(np.log(residues).round(1)).round(),
        **{name: values.round(1) for name, values in covariates.items()},
    }
    return pl.DataFrame(table).cast(pl.Float32).insert_column(0, pl.Series("gene", GENES, pl.String))


def _traits(cohorts: list[Summary]) -> dict[str, np.ndarray]:
    """A gene's base and codon composition, as its mutations show it: log ratios to the cohorts' own spectra."""
    sums = {name: sum(cohort.traits[name] for cohort in cohorts) + TRAIT_PRIOR for name in cohorts[0].traits}
    traits = {name: np.log(observed / expected) for name, (observed, expected) in sums.items()}
    traits["codon_gc"] = traits.pop("gc_codons") - traits.pop("at_codons")
    return traits


def _places(cohorts: list[Summary]) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's chromosome and position, from the cohort with the most mutations in it."""
    best = np.argmax([cohort.traits["gc"][1] for cohort in cohorts], axis=0), np.arange(len(GENES))
    return np.array([each.chromosome for each in cohorts])[best], np.array([each.position for each in cohorts])[best]


def _regional(values: np.ndarray, covered: np.ndarray, chromosome: np.ndarray, position: np.ndarray) -> np.ndarray:
    """The mean of `values` over the genes nearby, without the gene itself."""
    coordinate = np.unique(chromosome, return_inverse=True)[1] * 1e10 + position
    order = np.argsort(coordinate, kind="stable")
    coordinate, terms = coordinate[order], np.array([values * covered, covered])[:, order]
    sums = np.zeros_like(terms)
    for lag in range(1, NEIGHBOURS + 1):
        closeness = NEIGHBOUR_DECAY**lag * np.exp((coordinate[:-lag] - coordinate[lag:]) / NEIGHBOUR_BASES)
        sums[:, lag:] += closeness * terms[:, :-lag]
        sums[:, :-lag] += closeness * terms[:, lag:]
    return (sums[0] / (sums[1] + 0.5))[np.argsort(order)]


def _regression(count: np.ndarray, offset: np.ndarray, design: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """The log of each gene's fitted share of the count, by a regression on `genes`."""
    offset, slopes = offset / offset[genes].sum(), np.zeros(design.shape[1])
    count, rows, base = count[genes], design[genes], offset[genes] * count[genes].sum()
    for _ in range(3):
        slopes += regression_step(count, base * np.exp(rows @ slopes), rows, slopes, DISPERSION)
    return np.log(offset) + design @ slopes


def _posterior(
    cohorts: list[Summary], prior: np.ndarray, design: np.ndarray, covered: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's log rates and their variances, by Laplace's approximation, with the prior's covariance by EM."""
    log_rates, covariance = prior.copy(), FIRST_COVARIANCE
    selected = np.zeros(len(GENES), bool)
    for number in range(ROUNDS):
        rates, fitted_on = np.exp(log_rates), covered & ~selected
        observed, exposure, selected = np.zeros_like(prior), np.zeros_like(prior), np.zeros_like(selected)
        silent, silent_exposure = np.zeros((2, len(GENES)))
        for cohort in cohorts:
            reach = np.array([_reach(batch, rates, design, fitted_on) for batch in cohort.counts])
            usual = ~_is_excess(cohort.counts, reach * rates, [SILENT])[:, None]
            observed += usual * cohort.counts.sum(axis=0)
            exposure += usual * reach.sum(axis=0)
            mean = reach.sum(axis=0)[:, SILENT] * rates[:, SILENT]
            silent += np.minimum(cohort.counts.sum(axis=0)[:, SILENT], 2 * mean + 3 * np.sqrt(mean) + 2)
            silent_exposure += mean / rates[:, SILENT]
            for batches in (slice(1), slice(None)):
                for classes in ([MISSENSE, NONSENSE, FRAMESHIFT], [NONSENSE, FRAMESHIFT]):
                    selected |= _is_excess(cohort.counts[batches], reach[batches] * rates, classes)
        # The first round starts from silent mutations alone, so that no driver hides behind its own rate.
        ignored = selected if number else np.ones_like(selected)
        observed[ignored, MISSENSE:] = exposure[ignored, MISSENSE:] = 0
        for _ in range(3):
            precision, mean = np.linalg.inv(covariance), exposure * np.exp(log_rates)
            spread = np.linalg.inv(precision + mean[:, :, None] * np.eye(N_CLASSES))
            slope = observed - mean - (log_rates - prior) @ precision
            log_rates += np.einsum("gij,gj->gi", spread, slope).clip(-1, 1)
            if number:
                residuals = (log_rates - prior)[covered]
                covariance = residuals.T @ residuals / len(residuals) + spread[covered].mean(axis=0)
    # The normal prior pulls too hard on the few genes whose silent mutations are far above it in many cohorts.
    # They are lifted, and their rate is in doubt by as much.
    plausible = (silent - SILENT_MARGIN * np.sqrt(silent)) / silent_exposure
    lift = np.log(np.maximum(plausible / np.exp(log_rates[:, SILENT]), 1))[:, None]
    return log_rates + lift, np.einsum("gii->gi", spread) + lift**2


def _reach(counts: np.ndarray, rates: np.ndarray, design: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """Genes × classes: a batch's expected counts for each unit of rate."""
    scale = counts[genes].sum(axis=0) / rates[genes].sum(axis=0)
    count, mean = counts[:, :FRAMESHIFT].sum(axis=1), rates[:, :FRAMESHIFT] @ scale[:FRAMESHIFT]
    bend = np.exp(_regression(count, mean, design, genes)) * count[genes].sum() / mean
    return bend[:, None] * scale


def _is_excess(counts: np.ndarray, means: np.ndarray, classes: list[int]) -> np.ndarray:
    count, mean = counts[:, :, classes].sum(axis=(0, 2)), means[:, :, classes].sum(axis=(0, 2))
    high = np.flatnonzero(count > np.maximum(mean, 1))
    excess = np.zeros(len(count), bool)
    excess[high] = negative_binomial_tail(count[high], mean[high], 1 / DISPERSION) < OUTLIER_P
    return excess


def main() -> None:
    table = fit_background([summarise(gs.read_maf(file)) for file in cohort_files().values()])
    table.write_parquet(BACKGROUND_FILE, compression_level=19, statistics=False)
    print(f"{len(table):,} genes, {BACKGROUND_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
