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
    return _current(_as_array(names)).tolist()


def is_human_gene(names: Iterable[str]) -> np.ndarray:
    return _look_up(_as_array(names))[1] >= 0


def match(query: Iterable[str], target: Iterable[str], exact: bool = False) -> np.ndarray:
    """The position in `target` of each name in `query`, or -1: as written if possible, else by today's symbol."""
    wanted, offered = _as_array(query), _as_array(target)
    positions = _first_positions(wanted, offered)
    if not exact and len(offered) and len(missing := np.flatnonzero(positions < 0)):
        symbols, theirs = _current(wanted[missing]), _current(offered)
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
def _index() -> pd.Index:
    """Unlike a join with `spellings`, it hashes the names only once."""
    return pd.Index(spellings()["name"].to_numpy(), dtype=object)


def _as_array(names: Iterable[str]) -> np.ndarray:
    return np.asarray(names if hasattr(names, "dtype") else list(names), object)


def _first_positions(names: np.ndarray, among: np.ndarray) -> np.ndarray:
    """-1 for a name that is not among them."""
    index = pd.Index(among, dtype=object)
    first = np.flatnonzero(~index.duplicated())
    return np.append(first, -1)[index[first].get_indexer(pd.Index(names, dtype=object))]


def _look_up(names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The names without an Ensembl version and with C6ORF165 spelled C6orf165, and their rows of `spellings`, or -1."""
    plain, rows = names.copy(), _index().get_indexer(pd.Index(names, dtype=object))
    if len(unknown := np.flatnonzero(rows < 0)):
        text = pl.Series(names[unknown].tolist(), dtype=pl.String).str.replace(r"^(ENS[A-Z]*G\d+)\.\d+$", "$1")
        plain[unknown] = text.str.replace(r"^(C(?:\d+|X|Y))ORF(\d)", "${1}orf${2}").to_numpy()
        rows[unknown] = _index().get_indexer(pd.Index(plain[unknown], dtype=object))
    return plain, rows


def _current(names: np.ndarray) -> np.ndarray:
    symbols, rows = _look_up(names)
    symbols[rows >= 0] = spellings()["symbol"].gather(rows[rows >= 0]).to_numpy()
    return symbols
