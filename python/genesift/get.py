"""Tables and results out of an AnnData that `gs.tl` has annotated."""

import pandas as pd
from anndata import AnnData

from .core.errors import InputError, examples
from .results import CocaResult, McgfinderResult, Result
from .results.stored import as_result

__all__ = ["drivers", "ranking", "result"]


def result(adata: AnnData, key: str | None = None) -> Result:
    """The whole result that `adata` holds. `key` chooses among several."""
    return as_result(adata, key=key)


def drivers(adata: AnnData, key: str | None = None, *, significant_only: bool = True) -> pd.DataFrame:
    """The driver genes in `adata`, under `key`, best first; without `significant_only`, every tested gene."""
    found = as_result(adata, McgfinderResult, key)
    return found.drivers if significant_only else found.genes


def ranking(adata: AnnData, gene_set: str | None = None, *, key: str | None = None) -> pd.DataFrame:
    """COCA's ranked genes in `adata`, under `key`: of one `gene_set`, or of all."""
    genes = as_result(adata, CocaResult, key).genes
    if gene_set is None:
        return genes
    chosen = genes[genes["gene_set"] == gene_set]
    if chosen.empty:
        raise InputError(f"No ranked set is named {gene_set}. There are: {examples(genes['gene_set'].unique())}.")
    return chosen.reset_index(drop=True)
