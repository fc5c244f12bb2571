"""Which samples come from one patient: by their labels, and by the mutations that they share."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from .events import Events, incidence

# A sample's likely relative is sought among the carriers of its rarest shared mutations.
RAREST = 20
FEWEST_SHARED = 3
LEAST_COSINE = 0.25
LEAST_EXCESS = 3.0
# Copies that hold much of a cohort's mutations make their own look common. So this much overlap is enough by itself.
CERTAIN_SHARED = 20
CERTAIN_COSINE_OF_SITES, CERTAIN_COSINE_OF_GENES = 0.5, 0.95


def find_patients(labels: np.ndarray, events: Events) -> np.ndarray:
    """The patient of each sample, numbered from 0. Samples with the same number in `labels` are one patient."""
    has_sites = (events.site >= 0).mean() > 0.5
    features, certain = (events.site, CERTAIN_COSINE_OF_SITES) if has_sites else (events.gene, CERTAIN_COSINE_OF_GENES)
    sample, features = events.carrier[features >= 0], features[features >= 0]
    patient = labels
    while True:
        n_patients = patient.max() + 1
        first, second = _relatives(incidence(patient[sample], features, (n_patients, features.max() + 1)), certain)
        if not len(first):
            return patient
        patient = connected_components(incidence(first, second, (n_patients, n_patients)), directed=False)[1][patient]


def _relatives(carried: sparse.csr_array, certain_cosine: float) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows that share far more columns than their sizes and the columns' frequencies explain."""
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
    cosine = shared / np.sqrt(size[first] * size[second])
    related = (related & (cosine >= LEAST_COSINE)) | ((shared >= CERTAIN_SHARED) & (cosine >= certain_cosine))
    return first[related], second[related]
