"""A result laid along an AnnData's samples and genes, as scverse tools expect it."""

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.io.tables.text import as_text, clean

from . import CocaResult, McgfinderResult, Result
from .stored import storable, to_uns


def annotate(adata: AnnData, result: Result, key: str) -> None:
    samples = _as_read(adata.obs_names)
    if isinstance(result, McgfinderResult):
        genes = result.genes.set_index("gene").reindex(_as_read(adata.var_names))
        for column in ("rank", "pvalue", "qvalue"):
            adata.var[f"{key}_{column}"] = genes[column].to_numpy(float)
        adata.var[f"{key}_significant"] = genes.index.isin(result.drivers["gene"])
        component = result.samples.set_index("sample")["component"].reindex(samples, fill_value=0)
        adata.obs[f"{key}_component"] = pd.Categorical(component.to_numpy())
    elif isinstance(result, CocaResult):
        names = pd.Index(result.sets["gene_set"])
        adata.obsm[key] = _by_set(result.samples, "weight", samples, names)
    adata.uns[key] = to_uns(result)


def as_anndata(result: Result) -> AnnData:
    """Samples × genes with no matrix: the content of result.h5ad."""
    obs = storable(result.clinical.drop(columns="sample")).set_axis(_names(result.clinical["sample"]))
    adata = AnnData(obs=obs, var=pd.DataFrame(index=_names(result.genes["gene"].unique())))
    annotate(adata, result, result.method)
    return adata


def _names(names: pd.Series) -> pd.Index:
    return pd.Index(np.asarray(names, object), dtype=object)


def _as_read(names: pd.Index) -> pd.Index:
    """Names as a result has them: the readers trim spaces and quotes."""
    return _names(clean(as_text(names)).fill_null("").to_numpy())


def _by_set(table: pd.DataFrame, value: str, samples: pd.Index, sets: pd.Index) -> np.ndarray:
    codes, named = pd.factorize(table["sample"])
    wide = np.full((len(named), len(sets)), np.nan)
    wide[codes, sets.get_indexer(table["gene_set"])] = table[value]
    return pd.DataFrame(wide, _names(named)).reindex(samples).to_numpy(copy=True)
