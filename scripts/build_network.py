"""Derive the built-in network from Bioconductor's org.Hs.eg.db and GO.db.

    apt-get install r-bioc-org.hs.eg.db r-bioc-go.db
    python scripts/build_network.py [R_LIBRARY]

Two protein-coding genes score 1/√size for each Gene Ontology term that both are directly annotated with, and the
pairs with the highest scores are linked. Large terms, and terms that name cancer, are left out.
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.genes.network import NETWORK_FILE

LARGEST_TERM = 500
MOST_LINKS = 200_000
CANCER_WORDS = "cancer|tumou?r|oncogen|carcino|leuka?emi|metasta|neoplas"


def query(database: Path, sql: str) -> pd.DataFrame:
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        return pd.read_sql(sql, connection)


def read_annotations(library: Path) -> pd.DataFrame:
    annotations = query(
        library / "org.Hs.eg.db/extdata/org.Hs.eg.sqlite",
        "SELECT DISTINCT symbol AS gene, go_id FROM go JOIN gene_info USING (_id) JOIN genetype USING (_id) "
        "WHERE gene_type = 'protein-coding'",
    )
    terms = query(library / "GO.db/extdata/GO.sqlite", "SELECT go_id, term FROM go_term")
    annotations = annotations[annotations["go_id"].isin(terms["go_id"][~terms["term"].str.contains(CANCER_WORDS)])]
    return annotations[annotations.groupby("go_id")["gene"].transform("size") <= LARGEST_TERM]


def strongest_links(annotations: pd.DataFrame) -> tuple[np.ndarray, sparse.csr_array]:
    """The linked genes, and the upper triangle of their adjacency."""
    rows, genes = pd.factorize(annotations["gene"], sort=True)
    columns, _ = pd.factorize(annotations["go_id"], sort=True)
    profiles = sparse.csr_array((np.bincount(columns)[columns] ** -0.25, (rows, columns)))
    scores = sparse.triu(profiles @ profiles.T, 1, format="csr")
    scores.data = scores.data.round(9)
    upper = scores > np.partition(scores.data, -MOST_LINKS)[-MOST_LINKS]
    linked = np.flatnonzero(upper.sum(axis=0) + upper.sum(axis=1))
    return genes.to_numpy()[linked], upper[linked][:, linked].sorted_indices()


def main(library: str = "/usr/lib/R/site-library") -> None:
    genes, upper = strongest_links(read_annotations(Path(library)))
    np.savez_compressed(
        NETWORK_FILE, genes=genes.astype("S"), starts=upper.indptr, later_neighbours=upper.indices.astype(np.uint16)
    )
    print(f"{len(genes):,} genes, {upper.nnz:,} links, {NETWORK_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
