"""The other names of genes, by which the page's search finds them."""

from collections.abc import Sequence

import polars as pl

from genesift.genes.names import annotation, current_symbols, spellings

from ._table import compressed

_IDENTIFIER = r"^(ENS[A-Z]*G)?\d+$"


def packed_names(genes: Sequence[str]) -> str:
    """A list of names for each of `genes` and each human protein-coding gene, today's symbol first."""
    own = pl.DataFrame({"symbol": current_symbols(genes), "name": list(genes)}, {"symbol": str, "name": str})
    symbols = pl.concat([annotation().filter("protein_coding")["symbol"], own["symbol"]]).implode()
    known = spellings().filter(pl.col("symbol").is_in(symbols), ~pl.col("name").str.contains(_IDENTIFIER))
    names = pl.concat([known, own.filter(pl.col("symbol") != pl.col("name"))])
    lists = names.group_by("symbol", maintain_order=True).agg("name")
    return compressed(lists.select(names=pl.col("name").implode()).write_ndjson())
