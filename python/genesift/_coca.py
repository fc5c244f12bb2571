"""COCA from input to result."""

from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from threadpoolctl import ThreadpoolController

from .account import Account
from .bridge import from_r
from .coordination import tables
from .coordination.engine import rank_sets
from .coordination.inputs import read_known_sets, seed_from, two_conditions
from .coordination.known_genes import find_known
from .coordination.methods import describe_run
from .coordination.preparation import prepare
from .genes.go import names_go_sets
from .io.expression import read_expression
from .options.base import describe, takes
from .options.coca import CocaOptions
from .results import CocaResult, run_record
from .results.coca import best_first

PROFILED_SETS = 10

_LIBRARIES = ThreadpoolController()


@takes(CocaOptions)
def coca(expression: Any, gene_sets: Any, *, rng: Any = 0, **options: Any) -> CocaResult:
    """Rank every gene by its part in each gene set, and say how far to trust each ranking.

    Parameters
    ----------
    expression
        A file, a DataFrame of genes × samples, an AnnData (dense, sparse, backed or Dask), or an R container.
    gene_sets
        The known genes: a list, a dict of lists, a long table or a GMT file. Or built-in human GO processes:
        a name such as "muscle contraction", one or more ids such as "GO:0006936", or "GO" for all.
    rng
        The seed: a whole number, a NumPy Generator to draw it from, or None for a fresh one.
    {options}

    Returns
    -------
    The tables `genes`, `sets` and `samples`, with an account of what was left out.
    """
    chosen, seed = CocaOptions.parse(options).converted(from_r), seed_from(rng)
    adata = read_expression(from_r(expression, "expression"), chosen)
    account = Account(adata.uns.get("account"))
    source = from_r(gene_sets, "gene_sets")
    sets = read_known_sets(source, account)
    conditions = None if chosen.conditions is None else two_conditions(chosen.conditions, adata)

    # BLAS rounds differently with each number of threads. Ours are joblib's.
    with _LIBRARIES.limit(limits=1, user_api="blas"):
        data = prepare(adata, chosen, account, conditions)
        known = find_known(sets, data.genes, adata.var_names.to_numpy(), chosen.min_genes, account)
        rankings, pvalues = rank_sets(data, known.positions, chosen, seed)

    summary = tables.sets_table(known.table, rankings, pvalues, chosen.q_threshold)
    names = summary.loc[summary["skipped"] == "", "gene_set"].tolist()
    by_name = dict(zip(names, rankings, strict=True))
    best = [by_name[name] for name in best_first(summary)["gene_set"].head(PROFILED_SETS)]
    inputs = {"expression": describe(expression), "gene_sets": describe(gene_sets)}
    result = CocaResult(
        genes=tables.genes_table(names, rankings, data.genes),
        sets=summary,
        samples=tables.samples_table(names, rankings, data),
        profiles=tables.profiles_table(best, data, chosen.center),
        clinical=_clinical(adata, np.sort(data.blocks.rows)),
        account=account.table(),
        run=run_record("coca", chosen, inputs=inputs, seed=seed, **describe_run(data, chosen, names_go_sets(source))),
    )
    result.log()
    return result


def _clinical(adata: AnnData, rows: np.ndarray) -> pd.DataFrame:
    annotation = adata.obs.iloc[rows].rename(columns={"sample": "sample_annotation"})
    return annotation.rename_axis("sample").reset_index()
