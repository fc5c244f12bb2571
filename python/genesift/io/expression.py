"""Expression, from any source, as an AnnData of samples × genes."""

from typing import Any

import anndata
import pandas as pd
from anndata import AnnData

from ..account import Account
from ..options.reading import ExpressionOptions


def read_expression(source: Any, options: ExpressionOptions) -> AnnData:
    if not isinstance(source, AnnData | pd.DataFrame):
        is_h5ad = str(source).endswith(".h5ad")
        source = anndata.read_h5ad(source) if is_h5ad else pd.read_csv(source, sep="\t", index_col=0)
    if isinstance(source, pd.DataFrame):
        source = AnnData(source[~source.index.duplicated()].T.astype(float))
    account = Account()
    account.read("expression", "genes", source.n_vars)
    account.read("expression", "samples", source.n_obs)
    values = source.X if options.layer is None else source.layers[options.layer]
    return AnnData(values, obs=source.obs, var=source.var, uns={"account": account.table()})
