"""Expression with planted modules, for COCA's tests."""

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

MODULE = 40


def module(number=0, count=MODULE // 2):
    return [f"g{number * MODULE + i:04d}" for i in range(count)]


def planted(n_samples=24, n_genes=400, seed=0, strength=1.5):
    """Logs, genes × samples. The first two runs of 40 genes are modules."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n_genes, n_samples)) + rng.uniform(5, 9, (n_genes, 1))
    values[: 2 * MODULE] += strength * np.repeat(rng.normal(size=(2, n_samples)), MODULE, axis=0)
    return pd.DataFrame(values, [f"g{i:04d}" for i in range(n_genes)], [f"s{i:05d}" for i in range(n_samples)])


def cells(n_cells=400, n_genes=400, depth=0.2):
    """Sparse counts with the same modules."""
    logs = planted(n_cells, n_genes, strength=2)
    rates = 2 ** (logs.to_numpy().T / 2)
    counts = np.random.default_rng(1).poisson(rates * depth / rates.mean()).astype(np.float32)
    return AnnData(sparse.csr_matrix(counts), pd.DataFrame(index=logs.columns), pd.DataFrame(index=logs.index))


def recovered(result, number=0, name="genes"):
    """The share of a module's unknown half among as many leading new genes."""
    genes = result.genes[(result.genes["gene_set"] == name) & ~result.genes["known"]]
    return genes["gene"].head(MODULE // 2).isin(module(number, MODULE)).mean()


def plain(table):
    return table.astype(dict.fromkeys(table.select_dtypes("category"), str)).reset_index(drop=True)


def left_out(result, source, unit):
    rows = result.account[(result.account["input"] == source) & (result.account["unit"] == unit)]
    return dict(zip(rows["outcome"], rows["count"], strict=True))
