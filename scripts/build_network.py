"""Derive the built-in network from Bioconductor's org.Hs.eg.db and GO.db.

    apt-get install r-bioc-org.hs.eg.db r-bioc-go.db
    python scripts/build_network.py [R_LIBRARY]

Each protein-coding gene is linked to the genes whose specific Gene Ontology annotations are most like its own.
"""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.genes.network import NETWORK_FILE

LARGEST_TERM = 300
NEIGHBOURS = 10
BLOCK = 1000


def read_annotations(library: Path) -> pd.DataFrame:
    with closing(sqlite3.connect(f"file:{library}/org.Hs.eg.db/extdata/org.Hs.eg.sqlite?mode=ro", uri=True)) as genes:
        return pd.read_sql(
            "SELECT DISTINCT symbol AS gene, go_id AS term FROM go_all JOIN gene_info USING (_id)"
            " JOIN genetype USING (_id) WHERE gene_type = 'protein-coding' AND ontology != 'MF'",
            genes,
        )


def nearest_neighbours(annotations: pd.DataFrame) -> tuple[np.ndarray, sparse.csr_array]:
    annotations = annotations[annotations.groupby("term")["gene"].transform("size").between(2, LARGEST_TERM)]
    rows, genes = pd.factorize(annotations["gene"], sort=True)
    columns, _ = pd.factorize(annotations["term"], sort=True)
    profiles = sparse.csr_array((np.log(len(genes) / np.bincount(columns))[columns], (rows, columns)))
    profiles = sparse.csr_array(sparse.diags_array(profiles.power(2).sum(axis=1) ** -0.5) @ profiles)
    blocks = []
    for start in range(0, len(genes), BLOCK):
        alike = (profiles[start : start + BLOCK] @ profiles.T).toarray()
        np.fill_diagonal(alike[:, start:], 0)
        blocks.append(sparse.csr_array(alike > np.partition(alike, -NEIGHBOURS - 1)[:, [-NEIGHBOURS - 1]]))
    links = sparse.vstack(blocks)
    return genes.to_numpy(), sparse.csr_array(links + links.T)


def main(library: str = "/usr/lib/R/site-library") -> None:
    genes, links = nearest_neighbours(read_annotations(Path(library)))
    upper = sparse.triu(links, 1, format="csr")
    np.savez_compressed(
        NETWORK_FILE, genes=genes.astype("S"), starts=upper.indptr, later_neighbours=upper.indices.astype(np.uint16)
    )
    print(f"{len(genes):,} genes, {upper.nnz:,} links, {NETWORK_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
