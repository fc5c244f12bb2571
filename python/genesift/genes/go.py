"""Built-in gene sets: the Gene Ontology's biological processes, for human genes."""

import difflib
import functools
import os
import re
from collections.abc import Sequence
from importlib import resources
from typing import Any

import polars as pl

from genesift.core.errors import InputError, examples
from genesift.core.forks import unforked

from .names import annotation

ALL = "GO"
# Smaller terms give little guidance, and larger ones are no longer one process.
SIZES_IN_ALL = (10, 500)

_IDS = re.compile(r"\s*(GO:\d+[\s,]*)+", re.IGNORECASE)


@unforked()
def go_sets(names: str | Sequence[str] = ALL) -> dict[str, list[str]]:
    """Human GO processes, each with the genes of its narrower terms, as {"muscle contraction (GO:0006936)": [...]}.

    `names` are ids or names, in any letter case. "GO" gives every process of 10 to 500 genes.
    """
    terms = _terms()
    if isinstance(names, str) and names.upper() == ALL:
        terms = terms.filter(pl.col("steps").list.len().is_between(*SIZES_IN_ALL))
    else:
        if isinstance(names, str):
            names = names.replace(",", " ").split() if _IDS.fullmatch(names) else [names]
        terms = terms[list(dict.fromkeys(_row_of(name) for name in names))]
    # Genes are stored as steps through their sorted Entrez ids, which compress well.
    genes = annotation()
    symbol = pl.element().cum_sum().replace_strict(genes["entrez"], genes["symbol"], default=None).drop_nulls()
    return dict(terms.select(pl.format("{} ({})", "name", "id"), pl.col("steps").list.eval(symbol)).iter_rows())


def names_go_sets(source: Any) -> bool:
    """Whether a `gene_sets` argument asks for built-in sets: text that is no file's name, or a list of ids."""
    if isinstance(source, str):
        looks_like_file = re.search(r"\.[A-Za-z]\w{1,4}$|^[~./\\]", source)
        return not os.path.isfile(source) and not looks_like_file
    return isinstance(source, list | tuple) and bool(source) and all(_IDS.fullmatch(str(name)) for name in source)


def _row_of(name: str) -> int:
    rows = _rows()
    key = name.strip().lower().replace("_", " ")
    if key not in rows:
        names = _terms()["name"].to_list()
        close = sorted((each for each in names if key in each.lower()), key=len) or difflib.get_close_matches(
            key, names
        )
        hint = f"Did you mean: {examples(close, 3)}?" if close else "Give a GMT file, a list of genes, or GO for all."
        raise InputError(f"{name} is not a file, nor a built-in GO process of 5 to 2,000 genes. {hint}")
    return rows[key]


@functools.cache
def _rows() -> dict[str, int]:
    labels = (
        (row, (go_id, name, f"{name} ({go_id})")) for row, (go_id, name) in enumerate(_terms()["id", "name"].rows())
    )
    return {label.lower().replace("_", " "): row for row, spellings in labels for label in spellings}


@functools.cache
def _terms() -> pl.DataFrame:
    return pl.read_parquet(resources.files(__package__).joinpath("data/go_processes.parquet").read_bytes())
