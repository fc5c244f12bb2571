"""Derive the built-in gene names from Debian's r-bioc-org.hs.eg.db, r-bioc-hsmmsinglecell and r-bioc-biovizbase.

NCBI's synonyms mix former symbols with nicknames, and some name two genes (MLL2). The GENCODE annotation in
HSMMSingleCell dates from 2013, as TCGA's symbols do, so its Ensembl ids settle what such a name meant.
The gene table of biovizBase does so for the symbols of 2011, and gives each gene's place on GRCh37.
"""

import io
import sqlite3
import subprocess
from pathlib import Path

import polars as pl

OUT = Path(__file__).resolve().parents[1] / "python/genesift/genes/data"
SYMBOL_LIKE = r"^[A-Z][A-Z0-9.-]*(orf[0-9]+[A-Z0-9-]*)?$"
GENCODE_2013 = """
data("HSMM_gene_annotation", package = "HSMMSingleCell")
ids <- sub("[.].*", "", rownames(HSMM_gene_annotation))
write.csv(data.frame(ensembl = ids, name = HSMM_gene_annotation$gene_short_name), row.names = FALSE)
"""
GENES_2011 = """
suppressMessages(library(GenomicRanges))
data("genesymbol", package = "biovizBase")
write.csv(as.data.frame(genesymbol, row.names = NULL), row.names = FALSE, na = "")
"""


def run_r(code: str) -> str:
    return subprocess.run(["Rscript", "-e", code], check=True, capture_output=True, text=True).stdout


def unambiguous(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.select("name", "symbol").unique().filter(pl.col("name").is_unique())


def named_today(old: pl.DataFrame, known: pl.DataFrame, aliases: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """The genes of 2011 with today's symbol. A name that fits several is the one on its chromosome that is left."""
    named = old.join(known, on="name", how="left").join(known, left_on="ensembl", right_on="name", how="left")
    named = named.with_columns(symbol=pl.coalesce("symbol", "symbol_right"))
    left = aliases.filter(coding=1).join(places, on="symbol").join(named, on="symbol", how="anti")
    left = unambiguous(named.filter(pl.col("symbol").is_null()).drop("symbol").join(left, on=["name", "chromosome"]))
    return named.update(left, on="name").join(places, on=["symbol", "chromosome"], how="semi")


def spans(ranges: pl.DataFrame, build: int) -> pl.DataFrame:
    ends = {f"start{build}": pl.col("start").min(), f"end{build}": pl.col("end").max()}
    return ranges.cast({"start": pl.Int32, "end": pl.Int32}).group_by("symbol", "chromosome").agg(**ends)


def main() -> None:
    database = sqlite3.connect(run_r('cat(system.file("extdata", "org.Hs.eg.sqlite", package = "org.Hs.eg.db"))'))

    def query(columns: str, table: str = "") -> pl.DataFrame:
        return pl.read_database(
            f"select symbol, gene_type = 'protein-coding' as coding, {columns} from gene_info "
            f"join genetype using (_id) join {table} using (_id) where gene_type != 'biological-region'",
            database,
        )

    numbered = query("cast(gene_id as integer) as entrez", "genes").sort("coding", "entrez", descending=[True, False])
    genes = numbered.unique("symbol", keep="first").sort("symbol")
    ensembl = query("ensembl_id as name", "ensembl")
    # "NA" is a nickname of XK, but in a table it is a missing value.
    aliases = query("alias_symbol as name", "alias").filter(pl.col("name").str.contains(SYMBOL_LIKE))
    aliases = aliases.filter(pl.col("name") != "NA")
    gencode = pl.read_csv(io.StringIO(run_r(GENCODE_2013)))
    former = gencode.join(ensembl.select("symbol", ensembl="name"), on="ensembl")

    most_trusted_first = [
        unambiguous(ensembl),
        unambiguous(ensembl.filter(coding=1)),
        unambiguous(query("ensembl_id as name", "ensembl2ncbi")),
        # An id that a gene shares with its readthrough or an unnamed copy is the gene's.
        unambiguous(ensembl.filter(~pl.col("symbol").str.contains(r"^LOC\d|-[A-Z].{2}"), coding=1)),
        unambiguous(ensembl.join(gencode, left_on=["name", "symbol"], right_on=["ensembl", "name"], how="semi")),
        unambiguous(former.join(aliases, on=["name", "symbol"], how="semi")),
        unambiguous(aliases),
        unambiguous(aliases.filter(coding=1)),
        unambiguous(former.filter(~pl.col("name").is_duplicated())),
    ]
    synonyms = pl.concat(most_trusted_first).unique("name", keep="first")

    # The sign of a location is its strand. A gene on both sex chromosomes is placed on X.
    ranges = query(
        "seqname as chromosome, abs(start_location) as start, abs(end_location) as end", "chromosome_locations"
    )
    places = spans(ranges.filter(~pl.col("chromosome").str.contains("_"), coding=1), 38)
    places = places.sort("chromosome").unique("symbol", keep="first")
    old = pl.read_csv(io.StringIO(run_r(GENES_2011))).select(
        "start", "end", name="symbol", ensembl="ensembl_id", chromosome=pl.col("seqnames").str.strip_prefix("chr")
    )
    known = pl.concat([genes.select(name="symbol", symbol="symbol"), synonyms]).unique("name", keep="first")
    old = named_today(old, known, aliases, places)
    places = places.join(spans(old, 37), on=["symbol", "chromosome"], how="left")

    synonyms = pl.concat([synonyms, unambiguous(old)]).unique("name", keep="first")
    shared = pl.concat([aliases.select("name", "symbol"), synonyms]).unique().filter(pl.col("name").is_duplicated())
    table = genes.select("symbol", pl.col("entrez").cast(pl.Int32), protein_coding=pl.col("coding") == 1)
    for column, pairs in (("synonyms", synonyms), ("shared_names", shared.join(places, on="symbol", how="semi"))):
        pairs = pairs.join(genes, left_on="name", right_on="symbol", how="anti").sort("name")
        table = table.join(pairs.group_by("symbol").agg(pl.col("name").alias(column)), on="symbol", how="left")
    table = table.join(places, on="symbol", how="left")
    # Two row groups are read side by side.
    table.sort("symbol").write_parquet(OUT / "names.parquet", compression_level=22, row_group_size=len(table) // 2 + 1)


if __name__ == "__main__":
    main()
