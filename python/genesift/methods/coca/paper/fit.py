"""The paper preset: a bagged filter for each set and condition, and genes by the size of their participation."""

import numpy as np

from genesift.methods.coca.inputs.preparation import Prepared
from genesift.methods.coca.inputs.profiles import profiles_of
from genesift.methods.coca.inputs.trend import mean_trend
from genesift.methods.coca.kernels.batches import in_batches
from genesift.methods.coca.kernels.filters import Filter
from genesift.methods.coca.kernels.profiles import Profiles, side_by_side
from genesift.methods.coca.kernels.ranking import (
    KnownSet,
    Ranking,
    Top,
    by_condition,
    first_genes,
    in_order,
    keeping_few_scores,
)
from genesift.methods.coca.kernels.significance import CoordinationTest
from genesift.methods.coca.options import CocaOptions

from .bagging import N_FOLDS, Bagging

# A set takes long, so that small batches keep the threads even.
BATCH_SIZE = 4


def fit(data: Prepared, sets: list[KnownSet], options: CocaOptions, seed: int) -> tuple[list[Ranking], list[str]]:
    """The rankings, and sentences for a paper's methods."""
    conditions = [
        profiles_of(data, mean_trend([group]), center=options["center"], scaled=False, seed=seed)
        for group in data.groups
    ]
    pooled = side_by_side(conditions)
    order = np.random.default_rng(seed).permutation(len(data.genes))
    members = [each.genes for each in in_order(sets, order)]
    baggings = [Bagging(profiles, options, order, seed) for profiles in conditions]
    over_both = baggings[0] if len(conditions) == 1 else Bagging(pooled, options, order, seed)
    test, model = CoordinationTest(pooled), f"norm {options['norm']}, {options['solver']}"

    def rank(known: np.ndarray, pvalue: float) -> Ranking:
        filters = [bagging.filter(known) for bagging in baggings]
        if len(filters) == 2:
            filters = _on_one_scale(filters, conditions, known)
        weights = np.empty(len(data.samples))
        for group, profiles, each in zip(data.groups, conditions, filters, strict=True):
            weights[group.samples] = profiles.basis @ each.weights
        summary = {"auc": over_both.held_out_auc(known), "pvalue": pvalue}
        scores, genes, columns = _listed(filters, conditions, known, options["top"])
        return Ranking(summary, model, genes, columns, weights, scores)

    def work(which: np.ndarray) -> list[Ranking]:
        batch = [members[i] for i in which]
        return list(map(rank, batch, test.pvalues(batch)))

    rankings = in_batches(work, list(map(len, members)), BATCH_SIZE, options["n_jobs"])
    return keeping_few_scores(rankings), _describe(data, options)


def _describe(data: Prepared, options: CocaOptions) -> list[str]:
    solver = "its exact gradient" if options["solver"] == "exact" else "simultaneous perturbation"
    pool = f" drawn from a pool of {options['pool']:,}" if options["pool"] else ""
    sentences = [
        f"The ratio of the known genes' to the background's mean norm-{options['norm']} projection, reconstructed "
        f"from the paper's prose and bounded by a ridge, was maximised by {solver}, and the directions were "
        f"averaged over {options['n_bootstraps']} bootstrap samples of background genes{pool}.",
        f"The AUC came from {N_FOLDS}-fold cross-validation on the known genes.",
    ]
    if len(data.groups) == 2:
        sentences.append(
            "A filter was fitted in each condition, both were put on the known genes' scale and sign, and genes were "
            "ranked by the absolute change in participation. The change was not tested."
        )
    return sentences


def _listed(
    filters: list[Filter], conditions: list[Profiles], known: np.ndarray, top: Top
) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    pairs = [(profiles.coordinates, each) for profiles, each in zip(conditions, filters, strict=True)]
    within = np.array([rows @ each.weights for rows, each in pairs])
    participation = within[0] if len(within) == 1 else within[1] - within[0]
    genes = first_genes(np.abs(participation), top)
    columns = {
        "score": np.abs(participation[genes]),
        "participation": participation[genes],
        "standard_error": np.sqrt(sum(each.variances(rows[genes]) for rows, each in pairs)),
        "known": np.isin(genes, known),
    }
    return np.abs(participation), genes, columns | (by_condition(within[:, genes]) if len(within) == 2 else {})


def _on_one_scale(filters: list[Filter], conditions: list[Profiles], known: np.ndarray) -> list[Filter]:
    """In both conditions the known genes get a mean absolute participation of 1, and the same sign."""
    first, second = (
        profiles.coordinates[known] @ each.weights for profiles, each in zip(conditions, filters, strict=True)
    )
    sizes = [float(np.abs(participation).mean()) or 1.0 for participation in (first, second)]
    return [filters[0].times(1 / sizes[0]), filters[1].times((1 if first @ second >= 0 else -1) / sizes[1])]
