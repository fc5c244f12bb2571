"""A preset's fit, and what a result keeps of its leading genes so that figures need no cohort or network."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.genes.names import match
from genesift.genes.network import Network

# Enough leading genes for any figure, and few enough to keep a result small.
FEWEST, MOST = 100, 300


@dataclass(frozen=True)
class Fit:
    """The tables of `McgfinderResult` in any row order, less rank and significant, and facts for the record.

    `further` holds the tables that only one preset has, by name and as they are to stand.
    """

    genes: pd.DataFrame
    samples: pd.DataFrame
    components: pd.DataFrame
    facts: dict[str, Any]
    further: dict[str, pd.DataFrame] = field(default_factory=dict)


def leading_genes(ranked: pd.DataFrame) -> np.ndarray:
    return ranked["gene"].to_numpy(object)[: np.clip(ranked["significant"].sum(), FEWEST, MOST)]


def mutations_of(genes: np.ndarray, adata: AnnData, exact: bool) -> pd.DataFrame:
    """gene, sample, variant_class. The class is "Mutated" where unknown, and "Not sequenced" off a panel."""
    position = match(adata.var_names, genes, exact)
    columns = np.flatnonzero(position >= 0)
    entries = sparse.coo_array(adata.X[:, columns] > 0)
    table = pd.DataFrame({"column": columns[entries.col], "row": entries.row})
    table = table.merge(_classes(adata, columns), how="left")
    found = {
        "gene": genes[position[table["column"]]],
        "sample": adata.obs_names[table["row"]],
        "variant_class": table["variant_class"].astype(object).where(table["variant_class"].notna(), "Mutated"),
    }
    table = pd.concat([pd.DataFrame(found), *_unsequenced(genes, adata, exact)]).drop_duplicates()
    return table.sort_values(list(found), ignore_index=True)


def copy_number_of(genes: np.ndarray, adata: AnnData, exact: bool) -> pd.DataFrame:
    columns = ["gene", "sample", "variant_class"]
    rows = adata.uns.get("copy_number", pd.DataFrame(columns=columns))[columns].astype(object)
    position = match(rows["gene"], genes, exact)
    kept = (position >= 0) & rows["sample"].isin(adata.obs_names)
    return rows[kept].assign(gene=genes[position[kept]]).drop_duplicates().sort_values(columns, ignore_index=True)


def edges_among(genes: np.ndarray, network: Network, exact: bool) -> pd.DataFrame:
    nodes = match(genes, network.genes, exact)
    genes, nodes = genes[nodes >= 0], nodes[nodes >= 0]
    first, second = np.nonzero(np.triu(network.adjacency[nodes][:, nodes].toarray()))
    return pd.DataFrame({"gene_a": genes[first], "gene_b": genes[second]})


def _classes(adata: AnnData, columns: np.ndarray) -> pd.DataFrame:
    rows = adata.uns.get("mutations", pd.DataFrame(columns=["gene", "sample", "variant_class"]))
    rows = rows[rows["gene"].isin(adata.var_names[columns]) & (rows["variant_class"] != "Silent")]
    return pd.DataFrame(
        {
            "column": adata.var_names.get_indexer(rows["gene"].to_numpy(object)),
            "row": adata.obs_names.get_indexer(rows["sample"].to_numpy(object)),
            "variant_class": rows["variant_class"].to_numpy(object),
        }
    )


def _unsequenced(genes: np.ndarray, adata: AnnData, exact: bool) -> list[pd.DataFrame]:
    if "panels" not in adata.uns:
        return []
    tables = []
    for panel, covered in adata.uns["panels"].groupby("panel", observed=True)["gene"]:
        pairs = [genes[match(genes, covered, exact) < 0], adata.obs_names[adata.obs["panel"] == panel]]
        table = pd.MultiIndex.from_product(pairs, names=["gene", "sample"]).to_frame(index=False)
        tables.append(table.assign(variant_class="Not sequenced"))
    return [table for table in tables if len(table)]
