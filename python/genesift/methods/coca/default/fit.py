"""The default preset: each set's likely members and where to cut them, or its changes between conditions."""

from functools import partial

import numpy as np
import pandas as pd

from genesift.core.errors import InputError
from genesift.core.threads import pieces
from genesift.methods.coca.inputs.correlations import Residuals
from genesift.methods.coca.inputs.design import Design
from genesift.methods.coca.inputs.preparation import Prepared
from genesift.methods.coca.inputs.profiles import profiles_of
from genesift.methods.coca.kernels.batches import in_batches
from genesift.methods.coca.kernels.ranking import KnownSet, Ranking, in_order, keeping_few_scores
from genesift.methods.coca.options import CocaOptions

from .activity_change import ActivityTest
from .enrichment import usual_enrichment
from .gene_change import N_REFERENCE, N_SHUFFLES, OverSamples, OverUnits, has_large_units
from .membership import Members, Membership
from .rankings import by_change, by_membership
from .units import units_of

# Sets that share their array operations.
BATCH_SIZE = 96
# Sets that share their similarities and their pass over the data: as many as make 256 MB of float32.
WAVE_VALUES = 2**26


def fit(
    data: Prepared, design: Design, sets: list[KnownSet], activity: np.ndarray, options: CocaOptions, seed: int
) -> tuple[list[Ranking], list[str]]:
    """The rankings, and sentences for a paper's methods.

    Only the shuffles of labels follow the seed. Every other draw follows a hash of the genes' names.
    """
    order = np.argsort(pd.util.hash_array(data.genes, categorize=False), kind="stable")
    sets, n_jobs = in_order(sets, order), options["n_jobs"]
    changes = _Changes(data, design, order[:N_REFERENCE], options, seed) if len(data.groups) > 1 else None
    profiles = profiles_of(data, design.trend, center=options["center"], scaled=options["center"], seed=0)
    membership = Membership(profiles, order, scaled=options["center"], n_jobs=n_jobs)
    least = options["min_enrichment"] or usual_enrichment(len(order))

    def rank(wave: slice) -> list[Ranking]:
        score, sizes = membership.scorer(sets[wave]), [len(each.genes) for each in sets[wave]]
        if changes:
            found = in_batches(score, sizes, BATCH_SIZE, n_jobs)
            return changes.rank(found, np.stack(list(map(membership.signal, found))), activity[wave])
        listed = partial(by_membership, rows=membership.rows, top=options["top"], least_enrichment=least)
        return in_batches(lambda which: list(map(listed, score(which))), sizes, BATCH_SIZE, n_jobs)

    rankings: list[Ranking] = []
    values_per_set = len(order) * (1 + (len(changes.genes_test.groups) if changes else 0))
    for wave in pieces(len(sets), WAVE_VALUES // values_per_set + 1):
        rankings = keeping_few_scores(rankings + rank(wave))

    kernel = "a Gaussian kernel on each gene's profile, level and spread, with " * options["center"]
    scored = (
        f"Genes were scored as members by {kernel}a ridge filter over the samples. The ranks of held-out known genes "
        "gave the AUC, and the enrichment of members at each rank."
    )
    cut = f"Candidates were the other genes with an enrichment of at least {least:.3g}, in coordinated sets."
    return rankings, [scored, *(changes.describe() if changes else [cut])]


class _Changes:
    """Both tests of change, with the shuffles that all sets share."""

    def __init__(self, data: Prepared, design: Design, reference: np.ndarray, options: CocaOptions, seed: int) -> None:
        units, of_sample = units_of(data.conditions, design.blocks, design.covariates)
        if not units.is_testable:
            counts = zip(np.bincount(units.conditions), data.groups, strict=True)
            raise InputError(
                f"The conditions cannot be compared from {', '.join(f'{n} in {group.name}' for n, group in counts)} "
                f"of {design.block_name}. The samples of one block are no replicates, so a test needs more `blocks` "
                "in each condition, or fewer `covariates`."
            )
        generator, leverage = np.random.default_rng(seed), np.sum(design.trend.covariates**2, axis=1)
        self._options, self._residuals = options, Residuals(data, design.trend)
        self._block_name = design.block_name
        self._spreads = None if options["center"] else np.sqrt([group.variance for group in data.groups])
        self._activity_test = ActivityTest(units, of_sample, generator)
        self.genes_test = (
            OverUnits(units, of_sample, reference, generator)
            if has_large_units(units, of_sample)
            else OverSamples(units, of_sample, leverage, partial(self._residuals.table, reference), generator)
        )

    def rank(self, sets: list[Members], signals: np.ndarray, activity: np.ndarray) -> list[Ranking]:
        options = self._options
        correlations = [self._residuals.correlations(signals, samples) for samples in self.genes_test.groups]

        def rank(i: int) -> Ranking:
            comparison = self.genes_test.compare(np.stack([each[i] for each in correlations]), signals[i])
            change = self._activity_test.test(activity[i])
            return by_change(sets[i], comparison, change, self._spreads, options["top"], options["q_threshold"])

        sizes = [len(each.known) for each in sets]
        return in_batches(lambda which: list(map(rank, which)), sizes, BATCH_SIZE, options["n_jobs"])

    def describe(self) -> list[str]:
        blocks = self._block_name
        kept = "" if blocks is None else f", with the samples of each {blocks} as a block"
        return [
            "Activity was compared between conditions by an F test, whose p-value was raised to that from shuffled "
            f"labels where that was larger{kept}, with Benjamini-Hochberg correction across sets.",
            "Each gene's correlation with the known genes' shared profile was taken in each "
            f"{blocks if isinstance(self.genes_test, OverUnits) else 'condition'} and compared by Fisher's z, against "
            f"up to {N_REFERENCE:,} genes under {N_SHUFFLES} such shuffles, with Benjamini-Hochberg correction within "
            "each set. Candidates were the other genes that changed, in coordinated sets where Simes's test of any "
            "change passed correction across sets.",
        ]
