"""A cohort as the paper preset takes it: a matrix over the network's genes."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account, leave_out_genes
from genesift.core.errors import InputError, examples
from genesift.genes.names import match
from genesift.genes.network import Network

from .untested import often_mutated_note


def sequenced_part(network: Network, adata: AnnData, exact: bool, account: Account) -> Network:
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


def count_outsiders(adata: AnnData, nodes: np.ndarray, network: Network, exact: bool, account: Account) -> list[str]:
    """Enter the genes outside the network in the account, and name those that are often mutated."""
    n_mutated = pd.Series(sparse.csr_array(adata.X).count_nonzero(axis=0), adata.var_names)
    outside = n_mutated[nodes < 0].sort_values(ascending=False, kind="stable")
    remedy = " Turn on `match_names` to match old and new names." if exact else ""
    if not n_mutated[nodes >= 0].any():
        raise InputError(
            f"No mutated gene is in the network. The cohort has {examples(outside.index)}; the network has "
            f"{examples(network.genes)}. Give a `network` with the same kind of gene names.{remedy}"
        )
    leave_out_genes(account, adata, "not in the network", outside.index)
    return [note + remedy for note in often_mutated_note(outside, adata.n_obs, "not in the network")]


def on_network(adata: AnnData, nodes: np.ndarray, network: Network) -> tuple[sparse.csr_array, np.ndarray]:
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
