"""The network as evidence: a weight for each gene, from its links and from its neighbours' p-values."""

import numpy as np
from scipy import sparse

from genesift.genes.names import match
from genesift.genes.network import Network
from genesift.methods.mcgfinder.kernels.events import incidence

from .combination import likelihood_ratio

DRIVER_SHARE = 0.002
# A neighbour with a larger p-value gives no support.
SUPPORTING_P = 1e-3
# The powers are near their maximum-likelihood values (benchmarks/drivers/weights.py).
DEGREE_SCALE, DEGREE_POWER = 5.0, 1.3
SUPPORT_SCALE, SUPPORT_POWER = 3.0, 2.5
# A driver that nobody has studied has no links, and must stay within reach.
LEAST_WEIGHT = 0.05
MOST_NAMED = 5
LEAST_NAMED_BELIEF = 0.5


def links_among(genes: np.ndarray, tested: np.ndarray, network: Network, exact: bool) -> sparse.csr_array:
    """The network on `genes`, with a mean edge weight of 1. Nodes that name the same gene are joined."""
    gene = match(network.genes, genes, exact)
    nodes = np.flatnonzero((gene >= 0) & tested[gene])
    of_node = incidence(gene[nodes], nodes, (len(genes), len(network.genes)))
    links = sparse.csr_array(of_node @ network.adjacency @ of_node.T)
    links = sparse.csr_array(links - sparse.diags_array(links.diagonal()))
    return links / links.data.mean() if links.nnz else links


def weight_factors(links: sparse.csr_array, pvalues: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each gene's degree says, and what its neighbours say. Its own p-value has no part in either."""
    degree = links.sum(axis=1)
    usual = degree[degree > 0].mean()
    support = links @ _belief(pvalues) / np.sqrt(np.maximum(degree, 1) / usual)
    return 1 + DEGREE_SCALE * degree / usual, 1 + SUPPORT_SCALE * support


def network_weights(links: sparse.csr_array, pvalues: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1 over the tested genes."""
    degree, support = weight_factors(links, pvalues)
    weights = degree**DEGREE_POWER * support**SUPPORT_POWER
    return LEAST_WEIGHT + (1 - LEAST_WEIGHT) * weights / weights[tested].mean()


def supporting_neighbours(links: sparse.csr_array, pvalues: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """For each gene, the names of its neighbours that are probably drivers, the strongest first."""
    drivers = np.flatnonzero(_belief(pvalues) >= LEAST_NAMED_BELIEF)
    drivers = drivers[np.argsort(pvalues[drivers], kind="stable")]
    near, names = links[:, drivers].sorted_indices(), genes[drivers]
    text = np.full(len(genes), "", object)
    for gene in np.flatnonzero(np.diff(near.indptr)):
        text[gene] = ", ".join(names[near.indices[near.indptr[gene] : near.indptr[gene + 1]][:MOST_NAMED]])
    return text


def _belief(pvalues: np.ndarray) -> np.ndarray:
    """The chance that each gene is a driver, by its own evidence."""
    odds = DRIVER_SHARE * likelihood_ratio(pvalues)
    return np.where(pvalues < SUPPORTING_P, odds / (1 + odds), 0)
