"""COCA from input to result."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from .account import Account
from .fdr import benjamini_hochberg
from .genes.names import match
from .io.expression import read_expression
from .io.gene_sets import read_gene_sets
from .options.base import describe, takes
from .options.coca import CocaOptions
from .results import CocaResult, run_record
from .results.coca import best_first


@takes(CocaOptions)
def coca(expression: Any, gene_sets: Any, *, rng: Any = 0, **options: Any) -> CocaResult:
    """Rank every gene by its part in each gene set.

    Parameters
    ----------
    {options}
    """
    chosen = CocaOptions.parse(options)
    adata = read_expression(expression, chosen)
    account = Account(adata.uns.get("account"))
    given = read_gene_sets(gene_sets, account)
    values = np.array(adata.X.toarray() if sparse.issparse(adata.X) else adata.X, dtype=float).T
    values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    varies = values.any(axis=1)
    names, values = adata.var_names.to_numpy()[varies], values[varies]
    values /= values.std(axis=1, keepdims=True)
    covariance = values.T @ values / len(values) + np.eye(adata.n_obs)
    genes, sets, samples = [], [], []
    for name, members in given.items():
        known = np.setdiff1d(match(members, names), [-1])
        row = {"gene_set": name, "n_known": len(members), "n_found": len(known), "auc": np.nan, "pvalue": np.nan}
        if len(known) < chosen.min_genes:
            sets.append(row | {"model": "", "skipped": f"fewer than {chosen.min_genes} genes in the data"})
            continue
        activity = values[known].mean(axis=0)
        weight = np.linalg.solve(covariance, activity)
        score = values @ weight
        own = np.einsum("ij,ji->i", values[known], np.linalg.solve(covariance, values[known].T)) / len(known)
        auc = np.searchsorted(np.sort(score), score[known] - own).mean() / len(score)
        pvalue = special.ndtr((0.5 - auc) * np.sqrt(6 * len(known)))
        sets.append(row | {"auc": auc, "pvalue": pvalue, "model": "signed", "skipped": ""})
        order = np.lexsort((names, -score))[: None if chosen.top == "all" else chosen.top]
        columns = {"gene_set": name, "gene": names[order], "rank": np.arange(len(order)) + 1, "score": score[order]}
        columns |= {"participation": score[order], "standard_error": np.nan, "known": np.isin(order, known)}
        genes.append(pd.DataFrame(columns))
        samples.append(
            pd.DataFrame({"gene_set": name, "sample": adata.obs_names, "weight": weight, "activity": activity})
        )
    table, ranking = pd.DataFrame(sets), pd.concat(genes, ignore_index=True)
    tested = table["pvalue"].dropna()
    table.insert(5, "qvalue", pd.Series(benjamini_hochberg(tested.to_numpy()), tested.index))
    table.insert(6, "significant", table["qvalue"] < chosen.q_threshold)
    leading = ranking[ranking["gene_set"].isin(best_first(table)["gene_set"][:10]) & (ranking["rank"] <= 30)]
    shown = np.isin(names, leading["gene"])
    profiles = pd.DataFrame(values[shown], pd.Index(names[shown], name="gene"), adata.obs_names.rename("sample"))
    inputs = {"expression": describe(expression), "gene_sets": describe(gene_sets)}
    return CocaResult(
        genes=ranking,
        sets=table,
        samples=pd.concat(samples, ignore_index=True),
        profiles=profiles.melt(ignore_index=False).reset_index(),
        clinical=adata.obs.rename_axis("sample").reset_index(),
        account=account.table(),
        run=run_record("coca", chosen, inputs=inputs, seed=rng, n_genes=len(names), n_samples=adata.n_obs),
    )
