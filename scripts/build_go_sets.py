"""Derive the built-in GO process sets from Debian's r-bioc-org.hs.eg.db and r-bioc-go.db."""

import sqlite3

import polars as pl

from build_gene_names import OUT, run_r
from genesift.genes.names import annotation

SIZES = (5, 2000)


def database(package: str, file: str) -> sqlite3.Connection:
    return sqlite3.connect(run_r(f'cat(system.file("extdata", "{file}", package = "{package}"))'))


def main() -> None:
    # go_bp_all gives each term the genes of its narrower terms. ND marks a gene of unknown function.
    members = pl.read_database(
        "select distinct go_id as id, cast(gene_id as integer) as entrez from go_bp_all join genes using (_id) "
        "where evidence != 'ND'",
        database("org.Hs.eg.db", "org.Hs.eg.sqlite"),
    ).join(annotation().select(pl.col("entrez").cast(pl.Int64)), on="entrez", how="semi")
    names = pl.read_database("select go_id as id, term as name from go_term", database("GO.db", "GO.sqlite"))
    steps = pl.col("entrez").sort().diff().fill_null(pl.col("entrez").min()).cast(pl.Int32)
    terms = names.join(members.group_by("id").agg(steps=steps), on="id")
    terms = terms.filter(pl.col("steps").list.len().is_between(*SIZES)).sort("name")
    terms.write_parquet(OUT / "go_processes.parquet", compression_level=22, statistics=False)


if __name__ == "__main__":
    main()
