"""Human gene names: old symbols, Entrez and Ensembl ids, and the symbol that each has today."""

import functools
from collections.abc import Iterable
from importlib import resources

import numpy as np
import polars as pl


def annotation() -> pl.DataFrame:
    """One row per human gene: symbol, entrez, protein_coding."""
    return _genes().drop("synonyms")


def read_columns(*names: str) -> pl.DataFrame:
    """Of the table that scripts/build_gene_names.py makes."""
    return pl.read_parquet(
        resources.files(__package__).joinpath("data/names.parquet").read_bytes(), columns=list(names)
    )


def current_symbols(names: Iterable[str]) -> list[str]:
    """Today's symbol for each name. An unknown or ambiguous name stays, less any Ensembl version."""
    return _current(_as_series(names), spellings()).to_list()


def is_human_gene(names: Iterable[str]) -> np.ndarray:
    return _look_up(_plain(_as_series(names)), spellings(), "symbol").is_not_null().to_numpy(writable=True)


def match(query: Iterable[str], target: Iterable[str], exact: bool = False) -> np.ndarray:
    """The position in `target` of each name in `query`, or -1: as written if possible, else by today's symbol."""
    wanted = _as_series(query)
    offered = pl.DataFrame({"name": _as_series(target)}).with_row_index("position")
    positions = _look_up(wanted, offered, "position")
    if not exact and positions.has_nulls():
        symbols = _current(wanted, spellings())
        relevant = spellings().filter(pl.col("symbol").is_in(symbols.filter(positions.is_null()).implode()))
        offered = offered.with_columns(symbol=_current(offered["name"], relevant))
        offered = offered.filter(pl.col("symbol").is_in(symbols.implode()))
        # Where several spellings of a gene are on offer, the choice must not depend on their order.
        offered = offered.sort(pl.col("name") != pl.col("symbol"), "name", "position")
        positions = positions.fill_null(_look_up(symbols, offered.select("position", name="symbol"), "position"))
    return positions.cast(pl.Int64).fill_null(-1).to_numpy(writable=True)


@functools.cache
def _genes() -> pl.DataFrame:
    return read_columns("symbol", "entrez", "synonyms", "protein_coding")


@functools.cache
def spellings() -> pl.DataFrame:
    """Every name of every gene: symbol, name."""
    genes = _genes()
    return pl.concat(
        [
            genes.select("symbol", name="symbol"),
            genes.select("symbol", name=pl.col("entrez").cast(pl.String)),
            genes.select("symbol", name="synonyms").drop_nulls().explode("name"),
        ]
    )


def _as_series(names: Iterable[str]) -> pl.Series:
    return pl.Series("name", names.tolist() if hasattr(names, "tolist") else list(names), dtype=pl.String)


def _look_up(names: pl.Series, table: pl.DataFrame, column: str) -> pl.Series:
    """`column` of the first row of `table` that has each name."""
    keys = names.to_frame("name")
    found = table.filter(pl.col("name").is_in(names.implode())).unique("name", keep="first")
    return keys.join(found, on="name", how="left", maintain_order="left")[column]


def _plain(names: pl.Series) -> pl.Series:
    """Without an Ensembl version, and with C6ORF165 spelled C6orf165."""
    return names.str.replace(r"^(ENS[A-Z]*G\d+)\.\d+$", "$1").str.replace(r"^(C(?:\d+|X|Y))ORF(\d)", "${1}orf${2}")


def _current(names: pl.Series, known: pl.DataFrame) -> pl.Series:
    names = _plain(names)
    return _look_up(names, known, "symbol").fill_null(names)
