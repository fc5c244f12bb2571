"""The columns of other tools' tables: which holds the genes, and which orders them."""

import os
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from genesift.core.errors import InputError, examples
from genesift.genes.names import is_human_gene
from genesift.io.tables.headings import GENE_HEADINGS, is_heading, key
from genesift.io.tables.read import read_table

# In lower case and without punctuation, the likeliest first.
GENE = tuple(map(key, ("gene", *GENE_HEADINGS, "names", "id", "name")))
GROUP = ("method", "cohort", "geneset", "ranking")
RANK = ("rank", "ranking")
PVALUE = ("pvalue", "pval", "pvals", "p", "pglobalcv")
SCORE = ("score", "scores")
QVALUE = ("qvalue", "qval", "q", "fdr", "padj", "adjpval", "pvalsadj", "qglobalcv")

FLAGS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
UNNAMED_SCORES = "These are scores without gene names. Give a Series, or a named vector, of scores by gene."


def is_named(column: Any, *kinds: tuple[str, ...]) -> bool:
    return any(key(column) in kind for kind in kinds)


def find_column(table: pd.DataFrame, *kinds: tuple[str, ...]) -> Any:
    columns = {key(column): column for column in reversed(table.columns)}
    return next((columns[name] for kind in kinds for name in kind if name in columns), None)


def gene_column(table: pd.DataFrame) -> Any:
    """Numbers are Entrez ids only under a gene's heading: ranks and row numbers would match real genes too."""
    if (named := find_column(table, GENE)) is not None:
        return named
    for column in table:
        if not is_named(column, GROUP) and pd.to_numeric(table[column].dropna(), errors="coerce").isna().any():
            return column
    raise InputError(f"No column holds gene names among {examples(table.columns, 12)}. Name the genes' column gene.")


def as_table(source: Any) -> pd.DataFrame:
    """A file, table, Series, mapping or list, with its genes in a column."""
    if isinstance(source, str) and not os.path.exists(source) and is_human_gene([source])[0]:
        source = [source]
    if isinstance(source, str | os.PathLike):
        return _with_first_row(read_table(source))
    if isinstance(source, Mapping):
        source = pd.Series(source).rename_axis("gene")
    if isinstance(source, pd.Series) and _holds_scores(source):
        if _is_row_number(source.index):
            raise InputError(f"{UNNAMED_SCORES} If the index holds Entrez ids, name it gene.")
        return pd.DataFrame({"gene": source.index, source.name or "score": source.to_numpy()})
    if isinstance(source, pd.DataFrame):
        is_indexed_by_gene = find_column(source, GENE) is None and not _is_row_number(source.index)
        return source.rename_axis("gene").reset_index() if is_indexed_by_gene else source
    if hasattr(source, "columns"):
        return read_table(source)
    if np.ndim(source) != 1 and not isinstance(source, Set):
        raise InputError(f"Genes must come as a list, a Series, a table or a file, not as {type(source).__name__}.")
    table = pd.DataFrame({"gene": list(source)}, dtype=object)
    if table["gene"].map(lambda name: isinstance(name, float) and name % 1 > 0).any():
        raise InputError(UNNAMED_SCORES)
    return table


def gene_names(table: pd.DataFrame) -> pd.Series:
    """The names as text, by row, without the blank ones. Entrez ids may have been read as decimals."""
    names = table[gene_column(table)].reset_index(drop=True).dropna()
    names = names.map(lambda name: f"{name:.0f}" if isinstance(name, float) else str(name).strip()).astype(object)
    return names[names != ""]


def gene_list(source: Any) -> list[str]:
    return gene_names(as_table(source)).tolist()


def as_numbers(table: pd.DataFrame, column: Any) -> np.ndarray:
    numbers = pd.to_numeric(table[column], errors="coerce")
    text = table[column][numbers.isna() & table[column].notna()]
    if len(text):
        raise InputError(f"The column {column} must hold numbers, not {examples(text.unique())}.")
    return numbers.to_numpy(dtype=float, na_value=np.nan)


def as_flags(table: pd.DataFrame, column: Any) -> np.ndarray | None:
    """The column as true and false, or None if it is absent or holds something else."""
    if column not in table:
        return None
    flags = table[column].astype(str).str.lower().map(FLAGS)
    return None if flags.isna().any() else flags.to_numpy(dtype=bool)


def _holds_scores(series: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(series) and not is_named(series.name, GENE)


def _is_row_number(index: pd.Index) -> bool:
    return index.nlevels > 1 or (pd.api.types.is_integer_dtype(index) and not is_named(index.name, GENE))


def _with_first_row(table: pd.DataFrame) -> pd.DataFrame:
    """A list of genes, or GSEA's .rnk file of genes and scores, has no header: its first row is data."""
    first, *others = table.columns
    if find_column(table, GENE) is not None or len(others) > 1 or not first or is_named(first, RANK):
        return table
    if is_heading(first):
        return table if others else table.set_axis(["gene"], axis="columns")
    if not others:
        return pd.DataFrame({"gene": [first, *table[first]]})
    score = pd.to_numeric(str(others[0]).replace(",", "."), errors="coerce")
    if np.isnan(score):
        return table
    return pd.DataFrame({"gene": [first, *table[first]], "score": [score, *table[others[0]]]})
