"""The network as evidence: a weight for each gene, from what is known of its neighbours."""

import numpy as np
from scipy import sparse

from genesift.genes.names import match
from genesift.genes.network import Network
from genesift.methods.mcgfinder.kernels.events import incidence

from .combination import driver_chance

# The power is near its maximum-likelihood value (benchmarks/drivers/weights.py).
SUPPORT_SCALE, SUPPORT_POWER = 3.0, 1.5
# A neighbour that drives other cancers says a third as much as one that drives this one.
ELSEWHERE_SUPPORT = 1 / 3
# A driver that nobody has studied has no links, and must stay within reach.
LEAST_WEIGHT = 0.6
MOST_NAMED = 5
LEAST_NAMED_CHANCE = 0.5


def links_among(genes: np.ndarray, tested: np.ndarray, network: Network, exact: bool) -> sparse.csr_array:
    """The network on `genes`, with a mean edge weight of 1. Nodes that name the same gene are joined."""
    gene = match(network.genes, genes, exact)
    nodes = np.flatnonzero((gene >= 0) & tested[gene])
    of_node = incidence(gene[nodes], nodes, (len(genes), len(network.genes)))
    links = sparse.csr_array(of_node @ network.adjacency @ of_node.T)
    links = sparse.csr_array(links - sparse.diags_array(links.diagonal()))
    return links / links.data.mean() if links.nnz else links


def support(links: sparse.csr_array, pvalues: np.ndarray, selected: np.ndarray) -> np.ndarray:
    """What each gene's neighbours say, by their p-values and by the number of other cohorts that they drive.

    It is scaled by the root of the degree, as the paper's Laplacian is. The gene's own evidence has no part in it.
    """
    degree = links.sum(axis=1)
    driving = driver_chance(pvalues) + ELSEWHERE_SUPPORT * np.minimum(selected, 1)
    return 1 + SUPPORT_SCALE * (links @ driving) / np.sqrt(np.maximum(degree, 1) / degree[degree > 0].mean())


def network_weights(
    links: sparse.csr_array, pvalues: np.ndarray, selected: np.ndarray, tested: np.ndarray
) -> np.ndarray:
    """Weights with a mean of 1 over the tested genes."""
    weights = support(links, pvalues, selected) ** SUPPORT_POWER
    return LEAST_WEIGHT + (1 - LEAST_WEIGHT) * weights / weights[tested].mean()


def supporting_neighbours(links: sparse.csr_array, pvalues: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """For each gene, the names of its neighbours that are probably drivers, the strongest first."""
    drivers = np.flatnonzero(driver_chance(pvalues) >= LEAST_NAMED_CHANCE)
    drivers = drivers[np.argsort(pvalues[drivers], kind="stable")]
    near, names = links[:, drivers].sorted_indices(), genes[drivers]
    text = np.full(len(genes), "", object)
    for gene in np.flatnonzero(np.diff(near.indptr)):
        text[gene] = ", ".join(names[near.indices[near.indptr[gene] : near.indptr[gene + 1]][:MOST_NAMED]])
    return text
