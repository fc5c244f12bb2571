"""Known genes of one species, found in the data of another."""

import os
from collections.abc import Mapping

import numpy as np
import pandas as pd

from genesift.core.data import Table
from genesift.core.errors import InputError, examples
from genesift.genes.names import match
from genesift.io.tables.files import as_path
from genesift.io.tables.frame_table import is_frame
from genesift.io.tables.read import read_table
from genesift.methods.coca.options import BY_NAME


def counterparts(names: np.ndarray, genes: np.ndarray, orthologues: "Table | None") -> pd.DataFrame:
    """Pairs of positions, `name` and `gene`. Only a table can give a name several genes."""
    if orthologues is None or is_by_name(orthologues):
        found = match(names, genes)
        if orthologues is not None:
            by_name = np.argsort(genes.astype(str))
            in_capitals = match([name.upper() for name in names], [gene.upper() for gene in genes[by_name]])
            found = np.where(found < 0, np.append(by_name, -1)[in_capitals], found)
        pairs = pd.DataFrame({"name": np.arange(len(names)), "gene": found})
    else:
        pairs = _by_table(names, genes, _columns(orthologues))
    return pairs[(pairs >= 0).all(axis=1)].drop_duplicates()


def is_by_name(orthologues: object) -> bool:
    return isinstance(orthologues, str) and orthologues == BY_NAME


def _columns(source: Table) -> list[np.ndarray]:
    if isinstance(source, Mapping | pd.Series):
        source = pd.Series(source).explode().to_frame()
    if not is_frame(source) and not (isinstance(source, str | os.PathLike) and as_path(source).exists()):
        raise InputError(
            f"`orthologues` must be {BY_NAME}, or a table with a column of genes for each species. It is neither that "
            f"nor the name of a file: {source!s:.80}."
        )
    table = read_table(source, header=False).reset_index(allow_duplicates=True)
    if not isinstance(source, pd.DataFrame) or isinstance(source.index, pd.RangeIndex):
        # Row numbers would pass for Entrez ids.
        table = table.iloc[:, 1:]
    return [column.astype("string").fillna("").str.strip().to_numpy(object) for _, column in table.items()]


def _by_table(names: np.ndarray, genes: np.ndarray, columns: list[np.ndarray]) -> pd.DataFrame:
    """Of the table's columns, those two are used that link most known genes to the data."""
    # From the names, since several may be spellings of one gene.
    in_table = [match(names, column) for column in columns]
    in_data = [match(column, genes) for column in columns]
    links = []
    for at, (column, rows) in enumerate(zip(columns, in_table, strict=True)):
        named = pd.DataFrame({"name": np.flatnonzero(rows >= 0), "cell": column[rows[rows >= 0]]})
        for found in in_data[:at] + in_data[at + 1 :]:
            links.append(named.merge(pd.DataFrame({"cell": column, "gene": found})[found >= 0])[["name", "gene"]])
    if not any(map(len, links)):
        raise InputError(
            f"The table of orthologues links no known gene ({examples(names, 3)}) to a gene of the data "
            f"({examples(genes, 3)}). Give it a column of each, named in the same way."
        )
    return max(links, key=lambda pairs: pairs["name"].nunique())
