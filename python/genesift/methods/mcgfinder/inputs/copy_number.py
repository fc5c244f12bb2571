"""A matrix without its changes of copy number, which the default preset would take for hundreds of mutations."""

import warnings

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, examples
from genesift.genes.background import builtin_background
from genesift.genes.names import match
from genesift.genes.places import genome_order
from genesift.methods.mcgfinder.kernels.segments import in_segments


def without_segments(adata: AnnData, account: Account) -> AnnData:
    """A MAF names its changes of copy number, and has been read without them."""
    if "mutations" in adata.uns:
        return adata
    genes, entries = builtin_background().genes, adata.X.tocoo(copy=True)
    places = np.vstack([genome_order(genes), [-1, -1]])
    found = in_segments(entries.row, match(adata.var_names, genes)[entries.col], entries.data, places)
    if not found.any():
        return adata
    counts = np.bincount(entries.col[found], minlength=adata.n_vars)
    hit = adata.var_names[counts > 0].to_numpy()
    account.read("mutations", "entries", 0 if account.used("mutations", "entries") else entries.nnz)
    account.leave_out("mutations", "entries", "copy number", counts[counts > 0], hit, hit)
    samples = adata.obs_names[np.unique(entries.row[found])]
    warnings.warn(
        f"In {len(samples):,} samples ({examples(samples, 3)}), {found.sum():,} entries lie in runs of neighbouring "
        "genes, as gains and losses do, and are left out. A change of a single gene still passes for a mutation: "
        "give the MAF, or a matrix of mutations alone.",
        GenesiftWarning,
        stacklevel=2,
    )
    kept = adata.copy()
    changes = {"gene": adata.var_names[entries.col[found]], "sample": adata.obs_names[entries.row[found]]}
    kept.uns["copy_number"] = pd.DataFrame(changes).assign(variant_class="CNV").astype("category")
    entries.data[found] = 0
    kept.X = entries.tocsr()
    kept.X.eliminate_zeros()
    return kept
