"""Fit the built-in passenger rates on the cohorts in ../shared/data."""

from pathlib import Path

import polars as pl

from genesift.genes.background import BACKGROUND_FILE
from genesift.genes.names import annotation, current_symbols

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def main() -> None:
    files = sorted(DATA.glob("tcga*/*.maf.gz"))
    rows = pl.concat(pl.read_csv(file, separator="\t", infer_schema=False).unique() for file in files)
    rows = rows.with_columns(
        gene=pl.Series(current_symbols(rows["Hugo_Symbol"].to_list())),
        residue=pl.col("HGVSp_Short").str.extract(r"(\d+)").cast(pl.Int32),
    )
    seen = rows.group_by("gene").agg(
        silent=(pl.col("Variant_Classification") == "Silent").sum(), residues=pl.col("residue").max()
    )
    genes = annotation().filter("protein_coding").select(gene="symbol").join(seen, on="gene", how="left")
    genes = genes.select("gene", rate=pl.col("silent").fill_null(0) + 3.0, residues=pl.col("residues").fill_null(300))
    genes.sort("gene").write_parquet(BACKGROUND_FILE)


if __name__ == "__main__":
    main()
