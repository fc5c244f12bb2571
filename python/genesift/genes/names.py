"""Human gene names: old symbols, Entrez and Ensembl ids, and the symbol that each has today."""

import functools
from collections.abc import Iterable
from importlib import resources

import numpy as np
import pandas as pd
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
    return _look_up(_as_array(names))[0].tolist()


def is_human_gene(names: Iterable[str]) -> np.ndarray:
    return _look_up(_as_array(names))[1]


def match(query: Iterable[str], target: Iterable[str], exact: bool = False) -> np.ndarray:
    """The position in `target` of each name in `query`, or -1: as written if possible, else by today's symbol."""
    wanted, offered = _as_array(query), _as_array(target)
    positions = _first_positions(wanted, offered)
    if not exact and len(offered) and len(missing := np.flatnonzero(positions < 0)):
        symbols, theirs = _look_up(wanted[missing])[0], _look_up(offered)[0]
        rivals = np.flatnonzero(_first_positions(theirs, symbols) >= 0)
        # Where several spellings of a gene are on offer, the choice must not depend on their order.
        rivals = rivals[np.lexsort((offered[rivals].astype(str), offered[rivals] != theirs[rivals]))]
        positions[missing] = np.append(rivals, -1)[_first_positions(symbols, theirs[rivals])]
    return positions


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


@functools.cache
def _coding_symbols() -> pd.Index:
    return pd.Index(_genes().filter("protein_coding")["symbol"].to_numpy(), dtype=object)


def _as_array(names: Iterable[str]) -> np.ndarray:
    return np.asarray(names if hasattr(names, "dtype") else list(names), object)


def _first_positions(names: np.ndarray, among: np.ndarray) -> np.ndarray:
    """-1 for a name that is not among them."""
    index = pd.Index(among, dtype=object)
    first = np.flatnonzero(~index.duplicated())
    return np.append(first, -1)[index[first].get_indexer(pd.Index(names, dtype=object))]


def _look_up(names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What `current_symbols` and `is_human_gene` give."""
    # Nearly all names are such symbols already, and only the rest need the search of every spelling.
    symbols, is_known = names.copy(), _coding_symbols().get_indexer(pd.Index(names, dtype=object)) >= 0
    if len(rest := np.flatnonzero(~is_known)):
        plain = pl.Series(names[rest].tolist(), dtype=pl.String).str.replace(r"^(ENS[A-Z]*G\d+)\.\d+$", "$1")
        plain = plain.str.replace(r"^(C(?:\d+|X|Y))ORF(\d)", "${1}orf${2}")
        known = spellings().filter(spellings()["name"].is_in(plain.implode()))
        rows = _first_positions(plain.to_numpy(), known["name"].to_numpy())
        symbols[rest] = np.where(rows >= 0, np.append(known["symbol"].to_numpy(), "")[rows], plain.to_numpy())
        is_known[rest] = rows >= 0
    return symbols, is_known
