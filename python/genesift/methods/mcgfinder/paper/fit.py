"""mCGfinder as published: from a cohort and a network to components and their permutation tests."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.fdr import benjamini_hochberg
from genesift.core.progress import track
from genesift.genes.names import match
from genesift.genes.network import Network
from genesift.genes.smoothing import Smoother
from genesift.methods.mcgfinder.description import UNCALIBRATED, describe_paper
from genesift.methods.mcgfinder.inputs.on_network import count_outsiders, on_network, sequenced_part
from genesift.methods.mcgfinder.kernels.decomposition import decompose
from genesift.methods.mcgfinder.options import McgfinderOptions, matches_names
from genesift.methods.mcgfinder.tables import Fit

from .permutation import permutation_pvalues


def fit(adata: AnnData, network: Network, options: McgfinderOptions, account: Account) -> Fit:
    exact = not matches_names(options)
    network = sequenced_part(network, adata, exact, account)
    nodes = match(adata.var_names, network.genes, exact)
    notes = [UNCALIBRATED, *count_outsiders(adata, nodes, network, exact, account)]
    if (rows := adata.uns.get("mutations")) is not None:
        is_silent = (rows["variant_class"] == "Silent") & rows["gene"].isin(adata.var_names[nodes >= 0])
        account.leave_out("mutations", "rows", "silent", is_silent.sum())
    matrix, genes = on_network(adata, nodes, network)

    smoother = Smoother(network.adjacency, options["smoothing"])
    parts = decompose(matrix, smoother, options["least_share"], options["max_components"])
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
    facts = {"notes": notes, "methods": describe_paper(options, network, len(parts))}
    return Fit(pd.DataFrame(table), samples, pd.DataFrame(components), facts)
