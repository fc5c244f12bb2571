"""Candidates that many unrelated sets share, which say more about the data than about any one set."""

import numpy as np
from scipy import sparse

# Two sets are related when they share over this much of the smaller one.
MOST_OVERLAP = 0.1
# A gene may well serve a few pathways. Many are at least this number of sets, and this share of those with candidates.
LEAST_SETS, LEAST_SHARE = 3, 0.05


def unspecific(known: list[np.ndarray], candidates: list[np.ndarray], n_genes: int) -> list[np.ndarray]:
    """For each set, those of its candidates that are also candidates of many sets unrelated to it."""
    counted = [i for i, genes in enumerate(candidates) if len(genes)]
    found = [np.empty(0, int)] * len(known)
    if len(counted) <= LEAST_SETS:
        return found
    members, marked = (_marks([each[i] for i in counted], n_genes) for each in (known, candidates))
    sizes = members.sum(axis=1)
    unrelated = (members @ members.T).toarray() <= MOST_OVERLAP * np.minimum.outer(sizes, sizes)
    # Genes × sets: of how many sets unrelated to that one each gene is a candidate.
    counts = marked.T.tocsr().astype(np.uint16) @ unrelated.astype(np.uint16)
    for column, i in enumerate(counted):
        found[i] = candidates[i][counts[candidates[i], column] >= max(LEAST_SETS, LEAST_SHARE * len(counted))]
    return found


def _marks(sets: list[np.ndarray], n_genes: int) -> sparse.csr_array:
    starts = np.cumsum([0, *map(len, sets)])
    return sparse.csr_array((np.ones(starts[-1], np.float32), np.concatenate(sets), starts), (len(sets), n_genes))
