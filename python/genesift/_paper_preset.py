"""mCGfinder as published: from a cohort and a network to components and their permutation tests."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from .account import Account
from .drivers.decomposition import decompose
from .drivers.fit import Fit
from .drivers.permutation import permutation_pvalues
from .drivers.smoothing import Smoother
from .errors import InputError, examples
from .fdr import benjamini_hochberg
from .genes.names import match
from .genes.network import Network
from .options.mcgfinder import McgfinderOptions
from .progress import track

OFTEN_MUTATED_SHARE = 0.03
UNCALIBRATED = (
    "The published test treats all genes as equally mutable, so long genes are called too and its q-values are "
    "far too small. Use the default preset for a list to publish."
)


def fit(adata: AnnData, network: Network, options: McgfinderOptions, account: Account) -> Fit:
    exact = not options.matches_names
    network = _sequenced_part(network, adata, exact, account)
    nodes = match(adata.var_names, network.genes, exact)
    notes = [UNCALIBRATED, *_count_outsiders(adata, nodes, network, exact, account)]
    matrix, genes = _on_network(adata, nodes, network)

    smoother = Smoother(network.adjacency, options.smoothing)
    parts = decompose(matrix, smoother, options.least_share, options.max_components)
    pvalues = np.array(
        [permutation_pvalues(matrix[part.samples], smoother, part.scores) for part in track(parts, "Tests", len(parts))]
    )
    qvalues = np.array([benjamini_hochberg(row) for row in pvalues])
    best = np.lexsort((pvalues, qvalues), axis=0)[0]
    membership = np.zeros(adata.n_obs, np.int64)
    for number, part in enumerate(parts, 1):
        membership[part.samples] = number

    table = {
        "gene": genes,
        "pvalue": np.take_along_axis(pvalues, best[None], 0)[0],
        "qvalue": qvalues.min(axis=0),
        "component": best + 1,
        "n_mutated": matrix.count_nonzero(axis=0),
        "expected": matrix.count_nonzero() / len(genes),
    }
    components = {
        "gene": np.tile(genes, len(parts)),
        "component": np.repeat(np.arange(len(parts)) + 1, len(genes)),
        "score": np.concatenate([part.scores for part in parts]),
        "pvalue": pvalues.ravel(),
        "qvalue": qvalues.ravel(),
    }
    samples = pd.DataFrame({"sample": adata.obs_names, "component": membership})
    facts = {"notes": notes, "methods": _methods(options, network, len(parts))}
    return Fit(pd.DataFrame(table), samples, pd.DataFrame(components), facts)


def _sequenced_part(network: Network, adata: AnnData, exact: bool, account: Account) -> Network:
    """The permutation test needs the same genes in every sample: with panels, those that all of them share."""
    if "panels" not in adata.uns:
        return network
    panels, sequenced = adata.uns["panels"], np.ones(len(network.genes), bool)
    for panel in set(adata.obs["panel"]) - {""}:
        sequenced &= match(network.genes, panels["gene"][panels["panel"] == panel], exact) >= 0
    if not sequenced.any():
        raise InputError("No gene of the network is on every sample's panel. Use the default `preset`.")
    account.leave_out("network", "genes", "not on every panel", (~sequenced).sum(), network.genes[~sequenced])
    return Network(network.genes[sequenced], network.adjacency[sequenced][:, sequenced], network.name)


def _count_outsiders(adata: AnnData, nodes: np.ndarray, network: Network, exact: bool, account: Account) -> list[str]:
    """Enter the genes outside the network in the account, and name those that are often mutated."""
    n_mutated = pd.Series(sparse.csr_array(adata.X).count_nonzero(axis=0), adata.var_names)
    outside = n_mutated[nodes < 0].sort_values(ascending=False, kind="stable")
    remedy = " Turn on `match_names` to match old and new names." if exact else ""
    if not n_mutated[nodes >= 0].any():
        raise InputError(
            f"No mutated gene is in the network. The cohort has {examples(outside.index)}; the network has "
            f"{examples(network.genes)}. Give a `network` with the same kind of gene names.{remedy}"
        )
    account.leave_out("mutations", "genes", "not in the network", len(outside), outside.index)
    often = outside[outside >= max(3, OFTEN_MUTATED_SHARE * adata.n_obs)]
    if often.empty:
        return []
    named = examples((f"{gene} ({count} samples)" for gene, count in often.items()), most=20)
    return [f"Often mutated, but not in the network and so not tested: {named}.{remedy}"]


def _on_network(adata: AnnData, nodes: np.ndarray, network: Network) -> tuple[sparse.csr_array, np.ndarray]:
    """The samples × nodes matrix, and each node's name as the cohort spells it."""
    entries = sparse.coo_array(adata.X)
    kept = np.flatnonzero((nodes[entries.col] >= 0) & (entries.data > 0))
    # A gene that is spelled in two ways keeps its larger entry.
    kept = kept[np.argsort(-entries.data[kept], kind="stable")]
    row, node = entries.row[kept], nodes[entries.col[kept]]
    _, first = np.unique(row.astype(np.int64) * len(network.genes) + node, return_index=True)
    shape = (adata.n_obs, len(network.genes))
    matrix = sparse.csr_array((entries.data[kept[first]].astype(float), (row[first], node[first])), shape=shape)
    genes = network.genes.astype(object)
    genes[nodes[nodes >= 0]] = adata.var_names[nodes >= 0]
    return matrix, genes


def _methods(options: McgfinderOptions, network: Network, n_components: int) -> list[str]:
    return [
        f"The mutation matrix, restricted to the {len(network.genes):,} genes of the network, was decomposed into "
        f"{n_components} components with graph Laplacian regularisation (λ = {options.smoothing:g}), each but the "
        f"last holding at least {options.least_share:.0%} of the samples.",
        "Gene scores were tested within each component against permutations of each sample's entries, with "
        "Benjamini-Hochberg correction within the component, and each gene was given its smallest q-value.",
    ]
