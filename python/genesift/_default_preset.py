"""mCGfinder's default preset: recurrence against a passenger background."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse, special

from .account import Account
from .drivers.decomposition import decompose
from .drivers.fit import Fit
from .drivers.smoothing import Smoother
from .fdr import benjamini_hochberg
from .genes.background import builtin_background
from .genes.names import match
from .genes.network import Network
from .options.mcgfinder import McgfinderOptions

SHAPE = 4.0


def fit(adata: AnnData, network: Network, options: McgfinderOptions, account: Account) -> Fit:
    background = builtin_background()
    positions = match(adata.var_names, background["gene"].to_list())
    known = positions >= 0
    account.leave_out("mutations", "genes", "not in the background", (~known).sum(), adata.var_names[~known])
    matrix = sparse.csr_array(sparse.csr_array(adata.X)[:, known] > 0).astype(float)
    genes, shares = adata.var_names[known], (background["rate"] / background["rate"].sum()).to_numpy()[positions[known]]

    def test(rows):  # type: ignore[no-untyped-def]
        observed, expected = rows.sum(axis=0), shares * max(rows.sum(), 1)
        tail = special.betainc(np.maximum(observed, 1), SHAPE, expected / (expected + SHAPE))
        return observed, expected, np.where(observed > 0, tail, 1.0)

    smoother = Smoother(sparse.csr_array((len(genes), len(genes))), options.smoothing)
    membership, tables = np.zeros(adata.n_obs, int), []
    for number, part in enumerate(decompose(matrix, smoother, options.least_share, options.max_components), 1):
        membership[part.samples] = number
        pvalues = test(matrix[part.samples])[2]
        columns = {"score": part.scores, "pvalue": pvalues, "qvalue": benjamini_hochberg(pvalues)}
        tables.append(pd.DataFrame({"gene": genes, "component": number, **columns}))
    observed, expected, pvalues = test(matrix)
    table = pd.DataFrame(
        {
            "gene": genes,
            "pvalue": pvalues,
            "qvalue": np.minimum(benjamini_hochberg(pvalues) * len(background) / len(genes), 1),
            "component": np.argmin([each["pvalue"] for each in tables], axis=0) + 1,
            "n_mutated": observed.astype(int),
            "expected": expected,
        }
    )
    samples = pd.DataFrame({"sample": adata.obs_names, "component": membership})
    return Fit(table, samples, pd.concat(tables, ignore_index=True), {"notes": []})
