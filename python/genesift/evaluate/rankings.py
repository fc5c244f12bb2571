"""Any tool's ranking of genes, in one form."""

import logging
import numbers
import os
import re
import warnings
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from genesift.core.data import File
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.core.options import complete
from genesift.genes.names import current_symbols
from genesift.results import CocaResult, Result
from genesift.results.folder import read_folder

from .columns import (
    GENE,
    GROUP,
    PVALUE,
    QVALUE,
    RANK,
    SCORE,
    as_flags,
    as_numbers,
    as_table,
    find_column,
    gene_column,
    gene_names,
    is_named,
)
from .options import RankingOptions, Rankings

logger = logging.getLogger("genesift")

MCGFINDER_ORDER = ("qvalue", "pvalue", "n_mutated")


@dataclass(frozen=True)
class Ranking:
    """`genes` is indexed by today's symbol: gene as spelled, merit (larger is better, -inf for none), guide, and
    where the source has them qvalue and significant."""

    name: str
    genes: pd.DataFrame
    column: Hashable
    merit_is_score: bool
    is_bare_list: bool
    is_cut_short: bool = False
    is_result: bool = False


def read_rankings(source: Rankings, options: RankingOptions) -> list[Ranking]:
    """One ranking, or several: a mapping by name, or a table with a method, cohort or gene_set column."""
    if isinstance(source, list | tuple) and source and all(isinstance(item, os.PathLike) for item in source):
        source = name_files(source)
    if isinstance(source, Mapping) and not all(isinstance(value, numbers.Real) for value in source.values()):
        rankings = [ranking for name, each in source.items() for ranking in _read(each, str(name), options)]
    else:
        rankings = _read(source, None, options)
    if not rankings:
        raise InputError("There is no ranking to evaluate: the input has no genes.")
    if options["column"] is not None and all(ranking.column != options["column"] for ranking in rankings):
        raise InputError(f"No ranking has a column named {options['column']}. Check the spelling of `column`.")
    return rankings


def name_files(paths: Iterable[File]) -> dict[str, File]:
    """Name each file by its stem, or by its whole path where stems repeat."""
    paths = list(paths)
    by_stem = {_stem(path): path for path in paths}
    return by_stem if len(by_stem) == len(paths) else {os.fspath(path): path for path in paths}


def _stem(path: File) -> str:
    return Path(re.sub(r"\.gz$", "", os.path.abspath(path))).stem


def _read(source: Rankings, name: str | None, options: RankingOptions) -> list[Ranking]:
    if name is None and isinstance(source, str | os.PathLike):
        name = _stem(source)
    result = _as_result(source)
    table = as_table(source) if result is None else result.genes
    label = name or (result.method if result else "ranking")
    if table.empty:
        raise InputError(f"The ranking {label} has no genes.")
    if isinstance(source, Set):
        # A set has no order: its genes tie.
        return [replace(_ranking(label, table.assign(rank=1), complete(RankingOptions)), is_bare_list=True)]
    groups = [column for column in table.columns if is_named(column, GROUP) and not is_numeric_dtype(table[column])]
    if options["gene_set"] is not None and "gene_set" in groups:
        table = _one_set(table, options["gene_set"])
    groups = [column for column in groups if table[column].nunique(dropna=False) > 1] or groups
    parts = table.groupby(groups, sort=False, observed=True, dropna=False) if groups else [((), table)]
    return [
        replace(
            _ranking(_part_name(name, key, len(parts)) or label, part, options),
            is_cut_short=_is_cut_short(part, result),
            is_result=bool(result),
        )
        for key, part in parts
    ]


def _as_result(source: Rankings) -> Result | None:
    """The result that `source` is or holds, if it is one of ours."""
    if isinstance(source, Result):
        return source
    if isinstance(source, str | os.PathLike) and (Path(source).is_dir() or Path(source).suffix == ".h5ad"):
        return read_folder(source)
    if hasattr(source, "uns"):
        raise InputError("An AnnData may hold several results. Take one out with genesift.get.result(adata, key).")
    return None


def _one_set(table: pd.DataFrame, gene_set: str) -> pd.DataFrame:
    chosen = table[table["gene_set"] == gene_set]
    if chosen.empty:
        raise InputError(f"`gene_set` must be one of the ranked sets: {examples(table['gene_set'].unique())}.")
    return chosen


def _part_name(name: str | None, key: tuple[Hashable, ...], n_parts: int) -> str:
    if name and n_parts == 1:
        return name
    return ": ".join(map(str, [name, *key] if name else key))


def _is_cut_short(table: pd.DataFrame, result: Result | None) -> bool:
    """COCA lists only each set's first genes, unless asked for all. A table that does not say is taken as cut."""
    if isinstance(result, CocaResult):
        return bool(len(table) < result.run["n_genes"])
    if "n_ranked" in table:
        return bool(len(table) < as_numbers(table, "n_ranked").max())
    return "participation" in table


def _ranking(name: str, table: pd.DataFrame, options: RankingOptions) -> Ranking:
    spelled = gene_names(table)
    table = table.iloc[spelled.index].drop(columns=gene_column(table))
    column = _order_column(name, table, options["column"])
    ascending = column is None or is_named(column, RANK, PVALUE, QVALUE)
    if column is not None and options["ascending"] is not None and options["column"] in (None, column):
        ascending = options["ascending"]
    values = _order_values(table, column)
    order = "the order of its rows" if column is None else f"{column}, {'smallest' if ascending else 'largest'} first"
    logger.info(f"{name}: {len(table):,} genes, ranked by {order}.")

    merit = np.nan_to_num(-values if ascending else values, nan=-np.inf)
    genes = pd.DataFrame({"gene": spelled.to_numpy(), "merit": merit}, index=current_symbols(spelled))
    guides = as_flags(table, "known") if "gene_set" in table else None
    genes["guide"] = False if guides is None else guides
    if (qvalue := find_column(table, QVALUE)) is not None:
        genes["qvalue"] = as_numbers(table, qvalue)
    if (significant := as_flags(table, "significant")) is not None:
        genes["significant"] = significant
    return Ranking(name, _best_rows(name, genes), column, not ascending, column is None)


def _order_column(name: str, table: pd.DataFrame, wanted: str | None) -> Hashable:
    if wanted in table:
        return wanted
    if (usual := find_column(table, RANK, PVALUE, SCORE, QVALUE)) is not None:
        return usual
    numeric = [column for column in table.select_dtypes("number") if not is_named(column, GENE)]
    if len(numeric) > 1:
        raise InputError(f"It is unclear what ranks {name}. Set `column` to one of: {examples(numeric, 12)}.")
    return numeric[0] if numeric else None


def _order_values(table: pd.DataFrame, column: Hashable) -> np.ndarray:
    if column is None:
        return np.arange(len(table), dtype=float)
    values = as_numbers(table, column)
    if column == "rank" and set(MCGFINDER_ORDER) <= set(table.columns):
        # mCGfinder orders equals by name, which would look like enrichment for families of genes.
        equals = [table[each].to_numpy() for each in MCGFINDER_ORDER]
        return pd.Series(values).groupby(equals, dropna=False).transform("min").to_numpy()
    return values


def _best_rows(name: str, genes: pd.DataFrame) -> pd.DataFrame:
    genes = genes.sort_values(["merit", "gene"], ascending=[False, True])
    repeated = genes.index.duplicated()
    if repeated.any():
        message = f"{name} lists {repeated.sum():,} genes again, by the same or another name; each keeps its best place"
        names = genes["gene"][repeated].unique()
        if len(set(genes["gene"])) < len(genes):
            warnings.warn(f"{message}: {examples(names)}.", GenesiftWarning, stacklevel=2)
        else:
            logger.info(f"{message}: {examples(names)}.")
    return genes[~repeated]
