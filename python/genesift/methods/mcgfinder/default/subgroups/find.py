"""A cohort's subgroups, and those found without each of the genes that shaped them."""

import dataclasses

import numpy as np
from scipy import sparse

from genesift.core.fdr import benjamini_hochberg
from genesift.genes.names import match
from genesift.genes.network import Network
from genesift.methods.mcgfinder.default.passengers import Passengers
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.subgroups import Subgroups
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names

from .features import alike_genes, count_kinds, driver_chances, find_lesions, passenger_means, without_lesions
from .mixture import Tumours
from .partition import hypermutated, partition, stability

# Only drivers shape the subgroups: with all genes they follow the burden. The hundredth is too rare to matter.
SHAPING_Q, MOST_SHAPING = 0.05, 100
# Each fold costs a search, and its genes are significant without it.
FOLDS = 3
# Fewer patients are anecdotes.
FEWEST_PATIENTS = 5


def find_subgroups(
    cohort: Cohort, passengers: Passengers, pvalues: np.ndarray, network: Network, options: McgfinderOptions
) -> Subgroups:
    """`pvalues` are the genes' without the evidence of subgroups."""
    mutated = cohort.mutations.matrix(cohort.n_patients, len(cohort.genes))
    genes = _shaping_genes(mutated, pvalues, cohort.tested)
    events = cohort.mutations[~np.isin(np.arange(len(pvalues)), genes)[cohort.mutations.gene]]
    kinds = count_kinds(events, cohort.n_patients)
    plain = without_lesions(cohort, passengers, events, kinds)

    carried, covers = mutated[:, genes].toarray(), cohort.coverage.covers[:, genes]
    means = passenger_means(passengers, genes)
    nodes = match(cohort.genes[genes], network.genes, exact=not matches_names(options))
    alike = alike_genes(network.adjacency, nodes) & (options["smoothing"] > 0)
    lesion = find_lesions(carried, covers[plain.territory], alike)

    def tumours_by(chosen: np.ndarray) -> Tumours:
        own = find_lesions(carried[:, chosen], covers[:, chosen][plain.territory], alike[chosen][:, chosen])
        members = np.zeros((len(genes), len(set(own))))
        members[chosen, own] = 1
        covered = covers @ members > 0
        lesions = driver_chances(carried @ members > 0, covered[plain.territory], means @ members)
        return dataclasses.replace(plain, lesions=lesions, covers=covered)

    least, most = max(options["least_share"] * cohort.n_patients, FEWEST_PATIENTS), options["max_components"]
    everyone = np.arange(len(genes))
    tumours = tumours_by(everyone)
    chances = partition(tumours, least, most)
    membership = chances.argmax(axis=0)
    views = [(np.setdiff1d(np.arange(len(pvalues)), genes), membership)]
    for fold in range(min(FOLDS, len(genes))):
        without = partition(tumours_by(everyone[everyone % FOLDS != fold]), least, most)
        views.append((genes[fold::FOLDS], without.argmax(axis=0)))
    return Subgroups(
        membership=membership,
        probability=chances.max(axis=0),
        stability=stability(tumours, membership, least, most),
        shaping=genes,
        views=views,
        mutated=mutated,
        lesions=[genes[lesion == number] for number in np.flatnonzero(np.bincount(lesion) > 1)],
        kinds=kinds,
        is_hypermutated=hypermutated(tumours, np.equal.outer(np.arange(len(chances)), membership)),
    )


def _shaping_genes(mutated: sparse.csr_array, pvalues: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """The most often mutated first, so that the folds share the strongest."""
    genes = np.flatnonzero(tested)[benjamini_hochberg(pvalues[tested]) < SHAPING_Q]
    return genes[np.argsort(-mutated[:, genes].sum(axis=0), kind="stable")][:MOST_SHAPING]
