"""A result laid along an AnnData's samples and genes, as scverse tools expect it."""

import warnings

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.io.tables.headings import distinct_names

from . import CocaResult, McgfinderResult, Result
from .clinical import as_read
from .stored import storable, to_uns

# More columns would bury the user's own in `obs`, and HDF5 cannot list over about 4,000 in one table.
MOST_IN_OBS, MOST_IN_OBSM = 100, 4000


def annotate(adata: AnnData, result: Result, key: str) -> None:
    samples = as_read(adata.obs_names)
    if isinstance(result, McgfinderResult):
        genes = result.genes.set_index("gene").reindex(as_read(adata.var_names))
        for column in ("rank", "pvalue", "qvalue"):
            adata.var[f"{key}_{column}"] = genes[column].to_numpy(float)
        adata.var[f"{key}_significant"] = genes.index.isin(result.drivers["gene"])
        component = result.samples.set_index("sample")["component"].reindex(samples, fill_value=0)
        adata.obs[f"{key}_component"] = pd.Categorical(component.to_numpy())
    elif isinstance(result, CocaResult):
        names = pd.Index(result.sets["gene_set"])
        adata.obsm[key] = _by_set(result.samples, "weight", samples, names)
    adata.uns[key] = to_uns(result)


def add_activity(adata: AnnData, result: CocaResult, key: str) -> None:
    """Under the sets' names: in `obsm` as decoupler keeps its scores, and in `obs` for scanpy's plots."""
    sets, best = pd.Index(result.sets["gene_set"]), result.ranked_sets["gene_set"]
    # A slash would make a folder in an h5ad file.
    names = pd.Index(distinct_names(name.replace("/", "_") for name in sets))
    scores = pd.DataFrame(_by_set(result.samples, "activity", as_read(adata.obs_names), sets), adata.obs_names, names)
    earlier = adata.obsm.get(f"score_{key}", {})
    for name in names[sets.isin(best.head(MOST_IN_OBS))]:
        # The user's own column stays, and so does the meaning of a gene's name in scanpy's plots.
        is_ours = name not in adata.obs or (name in earlier and earlier[name].equals(adata.obs[name]))
        is_gene = name in adata.var_names or (adata.raw is not None and name in adata.raw.var_names)
        with warnings.catch_warnings(action="ignore", category=pd.errors.PerformanceWarning):
            adata.obs[name if is_ours and not is_gene else f"{key}_{name}"] = scores[name].to_numpy()
    adata.obsm[f"score_{key}"] = scores.loc[:, sets.isin(best.head(MOST_IN_OBSM))]


def as_anndata(result: Result) -> AnnData:
    """Samples × genes with no matrix: the content of result.h5ad."""
    obs = storable(result.clinical.drop(columns="sample")).set_axis(_names(result.clinical["sample"]))
    adata = AnnData(obs=obs, var=pd.DataFrame(index=_names(result.genes["gene"].unique())))
    annotate(adata, result, result.method)
    return adata


def _names(names: pd.Series) -> pd.Index:
    return pd.Index(np.asarray(names, object), dtype=object)


def _by_set(table: pd.DataFrame, value: str, samples: pd.Index, sets: pd.Index) -> np.ndarray:
    codes, named = pd.factorize(table["sample"])
    wide = np.full((len(named), len(sets)), np.nan)
    wide[codes, sets.get_indexer(table["gene_set"])] = table[value]
    return pd.DataFrame(wide, _names(named)).reindex(samples).to_numpy(copy=True)
