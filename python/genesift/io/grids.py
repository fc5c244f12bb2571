"""A table of numbers with names down its side and along its top: a mutation matrix or expression values."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from ..account import Account
from ..errors import InputError, examples
from ..genes.names import is_human_gene
from . import limits
from .cells import clean, is_heading, is_number, key
from .delimited import TextTable
from .labels import check_samples, genes_are_second, is_numbering, is_total
from .numbers import Numbers, looks_numeric
from .tables import FrameTable, as_text, distinct_names

# Columns that may hold numbers, but never a sample's: featureCounts', cBioPortal's, Cluster's and others'.
_ANNOTATION = re.compile(
    r"(entrez|ncbi|hgnc|locus)(gene)?(id)?|(gene|probe|probeset|feature|transcript|sample|patient)?ids?(ref)?|gene"
    r"|(gene|transcript|effective)?(length|start|end|strand|chr|chrom|chromosome)|description|gweight|gorder|unnamed0"
)
_CELLS_AT_ONCE = 2_000_000


@dataclass
class Grid:
    """`side` holds the columns that describe the rows, with the rows' names first."""

    name: str
    values: Any
    side: pl.DataFrame
    columns: pl.Series

    @property
    def rows(self) -> pl.Series:
        return self.side.to_series(0)

    def has_genes_in_columns(self, genes_in: str | None) -> bool:
        return genes_in == "columns" if genes_in else genes_are_second(self.rows, self.columns)


def read_grid(
    table: TextTable, decimal: str | None, as_sparse: bool, n_side: int | None = None, n_top: int = 0
) -> tuple[Grid, list[list[str]]]:
    """The grid in a file, and its first `n_top` rows as text. `n_side` columns are annotation, if the format says."""
    header, width = table.header, len(table.header)
    if len(header) > 2 and all(map(is_number, filter(None, header[1:]))) and is_human_gene(header[:1])[0]:
        raise InputError(f"{table.name} starts with values for {header[0]}. Add a header line that names the samples.")
    blocks = table.cells()
    first = next(blocks, pl.Series(dtype=pl.String))
    top = clean(first[: n_top * width]).fill_null("").to_numpy().reshape(-1, width).tolist()
    first = first[n_top * width :]
    if not len(first):
        raise InputError(f"{table.name} has a header but no rows. Check that it was saved or downloaded whole.")
    side = list(range(n_side)) if n_side else _side_columns(header, first)
    kept = np.setdiff1d(np.arange(width), side)
    if not len(kept):
        raise InputError(
            f"{table.name} has no column of numbers; its columns are {examples(header)}. It needs the genes down one "
            "side and the samples along the other, parted by tabs, commas or semicolons."
        )
    numbers, sides, parts, n_cells = Numbers(table.name, decimal), [], [], 0
    for cells in itertools.chain([first], blocks):
        sides.append(pl.DataFrame({str(at): clean(cells.gather_every(width, at)) for at in side}))
        parts.append(_values(cells, header, kept, sides[-1].to_series(0), numbers, as_sparse))
        n_cells += parts[-1].size
        limits.check(table.name, n_cells, limits.DENSE_VALUES, "values", "Save data of this size as .h5ad.")
    values = sparse.vstack(parts, format="csr") if as_sparse else np.concatenate(parts)
    return _assembled(table.name, header, values, dict(zip(side, pl.concat(sides), strict=True)), kept), top


def frame_grid(frame: pd.DataFrame | pl.DataFrame, decimal: str | None, as_sparse: bool) -> Grid:
    """The grid in a DataFrame. One that holds only numbers is not copied."""
    table = FrameTable(frame)
    header, n_index = table.header, len(table.header) - frame.shape[1]
    is_pandas = isinstance(frame, pd.DataFrame)
    numeric = [kind.kind in "biuf" if is_pandas else kind.is_numeric() or kind == pl.Boolean for kind in frame.dtypes]
    text = {
        at: clean(next(table.columns({"cells": at})).to_series())
        for at in range(len(header))
        if at < n_index or not numeric[at - n_index] or _ANNOTATION.fullmatch(key(header[at]))
    }
    side = {at: cells for at, cells in text.items() if at < n_index or _is_annotation(header[at], looks_numeric(cells))}
    kept = np.setdiff1d(np.arange(len(header)), list(side))
    if not side and is_pandas:
        side = {-1: as_text(frame.index)}
    if not side or not len(kept) or not len(frame):
        raise InputError("The table needs a column or index of names, and columns of numbers; one of them is empty.")
    chosen = kept - n_index
    if len(side) < len(text) or (
        is_pandas and not all(isinstance(kind, np.dtype) for kind in frame.dtypes.iloc[chosen])
    ):
        values: Any = _column_by_column(table, frame, kept, n_index, text, side, decimal)
    elif is_pandas:
        values = (frame if len(chosen) == frame.shape[1] else frame.iloc[:, chosen]).to_numpy()
    else:
        values = frame[:, chosen.tolist()].to_numpy()
    if as_sparse:
        values = as_csr(values)
    elif sparse.issparse(values) or values.dtype.kind != "f":
        values = values.astype(np.float64)
    return _assembled(table.name, [*header, ""], values, side, kept)


def as_csr(values: Any) -> sparse.csr_matrix:
    """A new float matrix of any array, converted a few rows at a time."""
    if sparse.issparse(values):
        return sparse.csr_matrix(values, dtype=np.float64, copy=True)
    step = max(_CELLS_AT_ONCE // max(values.shape[1], 1), 1)
    parts = (values[start : start + step] for start in range(0, max(values.shape[0], 1), step))
    loaded = (part.compute() if hasattr(part, "compute") else part for part in parts)
    return sparse.vstack([sparse.csr_matrix(part, dtype=np.float64) for part in loaded], format="csr")


def real_samples(samples: pl.Series, name: str, account: Account, source: str) -> np.ndarray:
    """Enter a grid's samples in the account, and say which are not a spreadsheet's totals."""
    check_samples(samples, name)
    totals = is_total(samples)
    account.read(source, "samples", len(samples))
    account.leave_out(source, "samples", "a total, not a sample", totals.sum(), samples.filter(totals))
    return ~totals


def _column_by_column(
    table: FrameTable,
    frame: Any,
    kept: np.ndarray,
    n_index: int,
    text: dict[int, pl.Series],
    side: dict[int, pl.Series],
    decimal: str | None,
) -> Any:
    """Values that are stored as text, or in pandas' nullable or sparse columns."""
    if isinstance(frame, pd.DataFrame):
        chosen = frame.iloc[:, kept - n_index]
        if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in chosen.dtypes):
            return chosen.sparse.to_coo().tocsr()
        if not text.keys() - side.keys():
            return chosen.to_numpy(np.float64, na_value=np.nan)
    cells = pl.concat(next(table.columns({"cells": at})).to_series() for at in kept.tolist())
    rows = next(iter(side.values()))

    def where(at: int) -> str:
        return f"in row {rows[at % len(rows)]}, column {table.header[kept[at // len(rows)]]}"

    return Numbers(table.name, decimal).parse(cells, where).reshape(len(kept), -1).T


def _is_annotation(heading: str, is_numeric: pl.Series) -> bool:
    return _ANNOTATION.fullmatch(key(heading)) is not None or 2 * is_numeric.sum() < is_numeric.count()


def _side_columns(header: list[str], cells: pl.Series) -> list[int]:
    """The columns of names and annotation, judged on rows from all over the first block."""
    width = len(header)
    n_rows = len(cells) // width
    rows = np.linspace(0, n_rows - 1, min(n_rows, max(100_000 // width, 20))).astype(np.int64)
    sample = cells.gather((rows[:, None] * width + np.arange(width)).ravel())
    plain = sample.cast(pl.Float64, strict=False).is_not_null().to_numpy().reshape(-1, width).all(axis=0)
    doubtful = [at for at in range(width) if not plain[at] or _ANNOTATION.fullmatch(key(header[at]))]
    verdicts = looks_numeric(
        sample.gather((np.array(doubtful, np.int64)[:, None] + width * np.arange(len(rows))).ravel())
    )
    side = [at for n, at in enumerate(doubtful) if _is_annotation(header[at], verdicts.slice(n * len(rows), len(rows)))]
    first_is_names = not side or not header[0] or (is_heading(header[0]) and not re.search(r"\d|^.$", header[0]))
    return sorted({0, *side}) if first_is_names else side


def _values(
    cells: pl.Series, header: list[str], kept: np.ndarray, names: pl.Series, numbers: Numbers, as_sparse: bool
) -> Any:
    width, shape = len(header), (len(names), len(kept))
    is_kept = np.zeros(width, bool)
    is_kept[kept] = True
    chosen = np.tile(is_kept, len(names))
    if as_sparse:
        chosen &= (cells != "0").to_numpy()

    def where(at: int) -> str:
        row, column = divmod(int(np.flatnonzero(chosen)[at]), width)
        return f"in row {names[row]}, column {header[column]}"

    values = numbers.parse(cells.filter(chosen), where)
    if not as_sparse:
        return values.reshape(shape)
    rows, columns = np.divmod(np.flatnonzero(chosen)[values != 0], width)
    return sparse.csr_matrix((values[values != 0], (rows, (np.cumsum(is_kept) - 1)[columns])), shape=shape)


def _assembled(name: str, header: list[str], values: Any, side: dict[int, pl.Series], kept: np.ndarray) -> Grid:
    # Row numbers name the rows only where nothing else does.
    order = sorted(side, key=lambda at: not side[at].count() or is_numbering(side[at]))
    headings = distinct_names(header[at] or "id" for at in order)
    annotation = pl.DataFrame({heading: side[at] for heading, at in zip(headings, order, strict=True)})
    columns = pl.Series([header[at] or None for at in kept], dtype=pl.String)
    # Trailing separators leave columns without a name or a value.
    blank = [at for at in columns.is_null().arg_true() if np.isnan(sparse.csr_matrix(values[:, [at]]).toarray()).all()]
    if blank:
        filled = np.setdiff1d(np.arange(len(columns)), blank)
        values, columns = values[:, filled], columns.gather(filled)
    return Grid(name, values, annotation, columns)
