"""COCA's quality figures: python benchmarks/coca_quality.py. It needs ../shared, and `genesift` on PATH."""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from scipy import stats

import genesift as gs

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "shared/scorecards"))
members = importlib.import_module("members")
DATA = members.DATA
COLORECTAL, MYOBLAST = DATA / "expression/tcga_crc_rsem_counts.tsv.gz", DATA / "expression/hsmm_myoblast_fpkm.tsv.gz"


def further_data() -> Iterator[tuple[str, pd.DataFrame, list[list[str]]]]:
    """Data sets outside the scorecard, as logs, each with its gene sets."""
    kegg, hallmark, reactome = (
        members.read_gmt(DATA / f"genesets/{name}.gmt")
        for name in ("kegg_mouse_2024", "hallmark_v7.0", "reactome_human_2024")
    )
    reactome = [genes for genes in reactome if 60 < len(genes) < 300]
    counts = members.read_tsv(DATA / "expression/deng_mouse_embryo.tsv.gz", index_col=0)
    logs = np.log2(counts / counts.sum() * 1e6 + 1)
    yield "mouse embryo", logs[(logs.mean(axis=1) > 1) & ~logs.index.duplicated()], kegg[::2]
    arrays = members.read_tsv(DATA / "formats/leukemia.gct.gz", skiprows=2, index_col=0).iloc[:, 1:]
    logs = np.log2(arrays[~arrays.index.duplicated()].clip(lower=0) + 1)
    yield "leukemia", logs[logs.std(axis=1) > 0], hallmark + reactome[3::8]
    cells = anndata.read_h5ad(DATA / "expression/10x_pbmc68k_reduced.h5ad").raw.to_adata().to_df().T
    yield "PBMC", cells, hallmark + members.read_gmt(DATA / "genesets/reactome_human_2024.gmt")


def recovery(preset: str) -> pd.DataFrame:
    options = ["--preset", preset]
    tables = {
        "yeast": members.yeast(options),
        "colorectal": members.pathways(COLORECTAL, options),
        "myoblast": members.pathways(MYOBLAST, options),
    } | {name: members.recovery(values, sets, options) for name, values, sets in further_data()}
    return pd.concat(tables, axis=1).rename(index={"genesift": preset})


def random_sets(path: Path, share: float) -> dict[str, float]:
    """2,000 sets of 5 to 100 genes, drawn from the given share of the most highly expressed genes."""
    values, rng = members.read_tsv(path, index_col=0), np.random.default_rng(0)
    values = values[~values.index.duplicated() & (values.std(axis=1) > 0)]
    genes = np.log1p(values / values.sum() * 1e6).mean(axis=1).nlargest(int(share * len(values))).index
    sets = {str(i): list(rng.choice(genes, rng.choice([5, 10, 30, 100]), replace=False)) for i in range(2000)}
    found = gs.coca(values, sets, top=1).ranked_sets
    return {
        "p < 0.05": (found["pvalue"] < 0.05).mean(),
        "p < 0.01": (found["pvalue"] < 0.01).mean(),
        "KS p": stats.kstest(found["pvalue"], "uniform").pvalue,
        "q < 0.05": found["significant"].sum(),
        "AUC": found["auc"].mean(),
    }


if __name__ == "__main__":
    print(pd.concat([recovery("default"), recovery("paper").loc[["paper"]]]).round(3).to_string())
    draws = [
        (name, path, share) for name, path in (("colorectal", COLORECTAL), ("myoblast", MYOBLAST)) for share in (1, 0.2)
    ]
    print(pd.DataFrame({(name, share): random_sets(path, share) for name, path, share in draws}).T.round(3))
