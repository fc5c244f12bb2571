"""Which samples come from one patient: by their labels, and by the mutations that they share."""

import numpy as np
from scipy import sparse

from .events import Events, incidence
from .linked import linked_groups
from .segments import runs

# A sample's likely relative is sought among the carriers of its rarest shared mutations.
RAREST = 20
FEWEST_SHARED = 3
LEAST_COSINE = 0.25
LEAST_EXCESS = 3.0
# Copies that hold much of a cohort's mutations make their own look common. So this much overlap is enough by itself.
CERTAIN_SHARED = 20
CERTAIN_COSINE_OF_SITES, CERTAIN_COSINE_OF_GENES = 0.5, 0.95
# A site that more samples share than one patient gives is an artefact of their batch, or a driver.
MOST_SAMPLES = 20
# A gain or loss is one event, which strangers share. So many neighbouring genes may be one.
SHORTEST_SEGMENT = 3


def find_patients(labels: np.ndarray, events: Events, places: np.ndarray) -> np.ndarray:
    """The patient of each sample, numbered from 0. Samples with the same number in `labels` are one patient.

    `places` holds each gene's chromosome and start, or -1.
    """
    if (events.site >= 0).mean() > 0.5:
        kept, features, certain = events.site >= 0, events.site, CERTAIN_COSINE_OF_SITES
        is_telling = np.bincount(features[kept])[features] <= MOST_SAMPLES
    else:
        features, certain = events.gene, CERTAIN_COSINE_OF_GENES
        # Among the cohort's own genes, a segment shows in a panel too.
        run = runs(events.carrier, events.gene, places, np.unique(events.gene))
        start = np.full(len(run), np.iinfo(np.int64).max)
        np.minimum.at(start, run, places[events.gene, 1])
        kept, is_telling = places[events.gene, 1] == start[run], np.bincount(run)[run] < SHORTEST_SEGMENT
    patient = labels
    while True:
        n_patients = patient.max() + 1
        carried, telling = (
            incidence(patient[events.carrier[rows]], features[rows], (n_patients, features.max() + 1))
            for rows in (kept, kept & is_telling)
        )
        first, second = _relatives(carried, telling, certain)
        if not len(first):
            return patient
        patient = linked_groups(first, second, n_patients)[patient]


def _relatives(
    carried: sparse.csr_array, telling: sparse.csr_array, certain_cosine: float
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows that share far more columns than their sizes and the columns' frequencies explain.

    Unless the overlap is certain, some of it must be among the `telling` entries, which strangers do not share.
    """
    size, frequency = carried.sum(axis=1), carried.sum(axis=0)
    recurrent = np.flatnonzero(frequency > 1)
    recurrent = recurrent[np.argsort(frequency[recurrent], kind="stable")]
    carried = carried[:, recurrent].sorted_indices()

    rarest = carried.copy()
    rarest.data[np.arange(carried.nnz) - np.repeat(carried.indptr[:-1], np.diff(carried.indptr)) >= RAREST] = 0
    rarest.eliminate_zeros()
    hits = sparse.coo_array(rarest @ carried.T)
    likely = np.flatnonzero((hits.data >= FEWEST_SHARED) & (hits.row != hits.col))
    first, second = hits.row[likely], hits.col[likely]
    order = np.lexsort((second, -hits.data[likely] / np.sqrt(size[second]), first))
    best = order[np.diff(first[order], prepend=-1) > 0]
    first, second = first[best], second[best]

    shared = carried[first].multiply(carried[second]).sum(axis=1)
    # The pair's own two entries say nothing of how common a column is. Half an entry stands in for them.
    commonness = carried @ (frequency[recurrent] - 1.5)
    # A quiet tumour has drivers as often as an average one.
    expected = np.maximum(size[second], size.mean()) * commonness[first] / size.sum()
    surprise = shared * np.log(shared / expected) - shared + expected
    related = (surprise > 2 * np.log(len(size)) + 1) & (shared >= LEAST_EXCESS * expected)
    related &= telling[first].multiply(telling[second]).sum(axis=1) >= FEWEST_SHARED
    cosine = shared / np.sqrt(size[first] * size[second])
    related = (related & (cosine >= LEAST_COSINE)) | ((shared >= CERTAIN_SHARED) & (cosine >= certain_cosine))
    return first[related], second[related]
