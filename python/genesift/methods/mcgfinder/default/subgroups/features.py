"""What the mixture sees of a cohort, freed of what passengers and panels explain."""

import numpy as np
from scipy import sparse

from genesift.genes.background import MISSENSE
from genesift.methods.mcgfinder.default.passengers import BURDEN_PRIOR, Passengers
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import SUBSTITUTIONS, Events
from genesift.methods.mcgfinder.kernels.linked import linked_groups

from .mixture import PRIOR_PATIENTS, Tumours

# Linked genes do one job if they share half their neighbours, as paralogues and subunits do. A mere link, as from
# TP53 to GATA3, often joins the very genes that tell subgroups apart.
LEAST_LIKENESS = 0.5
# And they are one lesion if a tumour needs only one: they meet at most half as often as by chance.
MOST_OVERLAP = 0.5
# Of the log burden over the usual. Lower burdens are mostly shallow sequencing; higher ones are all hypermutated.
BURDEN_RANGE = (-0.5, 3.0)
# Ten mutations in each megabase, the usual definition, in an exome of 33. On a small panel, ten in all.
HYPERMUTATED_LOAD, HYPERMUTATED_COUNT = 330, 10
# The rate of a driver settles in a few rounds of EM, since passengers explain little of it.
RATE_ROUNDS = 10


def alike_genes(adjacency: sparse.csr_array, nodes: np.ndarray) -> np.ndarray:
    """Genes × genes: linked, and with mostly the same neighbours. `nodes` is -1 outside the network."""
    inside = np.flatnonzero(nodes >= 0)
    near = (adjacency + sparse.eye_array(adjacency.shape[0], format="csr"))[nodes[inside]].astype(bool).astype(float)
    shared = (near @ near.T).toarray()
    cosine = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    alike = np.zeros((len(nodes), len(nodes)), bool)
    alike[np.ix_(inside, inside)] = (near[:, nodes[inside]].toarray() > 0) & (cosine >= LEAST_LIKENESS)
    return alike


def find_lesions(mutated: np.ndarray, sequenced: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """The lesion of each gene, from 0. The first two arrays are patients × genes."""
    carriers, together = mutated.sum(axis=0), sequenced.T.astype(float) @ sequenced
    n_sequenced = together.diagonal()
    same_patients = together == np.maximum.outer(n_sequenced, n_sequenced)
    apart = mutated.T @ mutated * n_sequenced <= MOST_OVERLAP * np.outer(carriers, carriers)
    first, second = np.nonzero(alike & apart & same_patients)
    return linked_groups(first, second, len(alike))


def passenger_means(passengers: Passengers, genes: np.ndarray) -> np.ndarray:
    """Patients × genes: the protein changes that passengers give where the gene is sequenced."""
    rates = passengers.rates[genes, MISSENSE:] * passengers.own_factor[genes, None]
    return (rates @ passengers.exposure[MISSENSE:]).T


def driver_chances(mutated: np.ndarray, sequenced: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The chance that each mutation is a driver, so that a hypermutated tumour does not seem to have them all."""
    patients, genes = np.nonzero(mutated * sequenced)
    by_chance, n_sequenced = -np.expm1(-means[patients, genes]), np.maximum(sequenced.sum(axis=0), 1)
    chance = np.ones(len(genes))
    for _ in range(RATE_ROUNDS):
        rate = (np.bincount(genes, chance, len(n_sequenced)) / n_sequenced)[genes]
        chance = rate / (rate + (1 - rate) * by_chance)
    chances = np.zeros(mutated.shape)
    chances[patients, genes] = chance
    return chances


def count_kinds(events: Events, n_patients: int) -> np.ndarray:
    """Patients × the substitutions and indels. All 0 for a patient most of whose changes are unknown."""
    indel = len(SUBSTITUTIONS)
    kind = np.where(events.is_indel, indel, np.where(events.substitution < 0, indel + 1, events.substitution))
    counts = np.bincount(events.carrier * (indel + 2) + kind, minlength=n_patients * (indel + 2))
    counts = counts.reshape(n_patients, -1)
    return counts[:, :-1] * (counts[:, :indel].sum(axis=1) >= counts[:, -1])[:, None]


def without_lesions(cohort: Cohort, passengers: Passengers, events: Events, kinds: np.ndarray) -> Tumours:
    """The tumours by their passengers, which are `events` and have `kinds`. Each panel is its own standard."""
    covers, territory = cohort.coverage.covers, cohort.coverage.panel
    count = np.bincount(events.carrier, minlength=cohort.n_patients)
    burden = np.log(count + BURDEN_PRIOR)
    shares = kinds / np.maximum(kinds.sum(axis=1, keepdims=True), 1)
    usual = (shares.sum(axis=0) + 1) / (shares.sum() + kinds.shape[1])
    kinds = kinds.astype(float)
    for own in np.equal.outer(np.unique(territory), territory):
        burden[own] -= np.median(burden[own])
        seen = shares[own].sum(axis=0) + PRIOR_PATIENTS * usual
        kinds[own] *= usual * seen.sum() / seen
    rates = passengers.rates.sum(axis=1)
    exomes = (covers @ rates / rates.sum())[territory].clip(np.finfo(float).eps)
    return Tumours(
        lesions=np.zeros((cohort.n_patients, 0)),
        territory=territory,
        covers=covers[:, :0],
        kinds=kinds,
        burden=burden.clip(*BURDEN_RANGE),
        load=(count + 1) / exomes,
        is_hypermutated=count >= np.maximum(HYPERMUTATED_LOAD * exomes, HYPERMUTATED_COUNT),
    )
