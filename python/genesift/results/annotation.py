"""A result laid along an AnnData's samples and genes, as scverse tools expect it."""

import numpy as np
import pandas as pd
from anndata import AnnData

from . import CocaResult, McgfinderResult, Result
from .stored import storable, to_uns


def annotate(adata: AnnData, result: Result, key: str) -> None:
    if isinstance(result, McgfinderResult):
        genes = result.genes.set_index("gene").reindex(adata.var_names)
        for column in ("rank", "pvalue", "qvalue"):
            adata.var[f"{key}_{column}"] = genes[column].to_numpy(float)
        adata.var[f"{key}_significant"] = adata.var_names.isin(result.drivers["gene"])
        component = result.samples.set_index("sample")["component"].reindex(adata.obs_names, fill_value=0)
        adata.obs[f"{key}_component"] = pd.Categorical(component.to_numpy())
    elif isinstance(result, CocaResult):
        names = pd.Index(result.sets["gene_set"])
        adata.obsm[key] = _by_set(result.samples, "sample", "weight", adata.obs_names, names)
    adata.uns[key] = to_uns(result)


def as_anndata(result: Result) -> AnnData:
    """Samples × genes with no matrix: the content of result.h5ad."""
    obs = storable(result.clinical.drop(columns="sample")).set_axis(_names(result.clinical["sample"]))
    adata = AnnData(obs=obs, var=pd.DataFrame(index=_names(result.genes["gene"].unique())))
    annotate(adata, result, result.method)
    return adata


def _names(names: pd.Series) -> pd.Index:
    return pd.Index(np.asarray(names, object), dtype=object)


def _by_set(table: pd.DataFrame, item: str, value: str, items: pd.Index, sets: pd.Index) -> np.ndarray:
    wide = np.full((len(items), len(sets)), np.nan)
    wide[items.get_indexer(table[item]), sets.get_indexer(table["gene_set"])] = table[value]
    return wide
