"""A table of numbers with names down its side and along its top: a mutation matrix or expression values."""

import itertools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.genes.names import is_human_gene

from . import limits
from .cells import clean, is_heading, is_number, key
from .delimited import TextTable
from .labels import check_samples, gene_share, genes_are_second, is_numbering, is_total
from .nonzero import NonzeroCells
from .numbers import Numbers, looks_numeric
from .read import FrameTable, as_pandas, as_text, distinct_names

# Columns that may hold numbers, but never a sample's: featureCounts', cBioPortal's, DESeq2's, limma's and others'.
_ANNOTATION = re.compile(
    r"(entrez|ncbi|hgnc|locus)(gene)?(id)?|(gene|probe|probeset|feature|transcript|sample|patient)?id(ref)?|gene"
    r"|(gene|transcript|effective)?(length|start|end|strand|chr|chrom|chromosome)|description|(gene)?(symbol|name|title)|gweight|gorder|unnamed0|index"
    r"|width|basemean|log2?(fc|foldchange)|lfcse|stat|logcpm|aveexpr|(adj)?[pq]val(ue)?|padj|fdr|(row)?(mean|median)|average"
)
# What R and pandas call a column of row numbers, also after reading their own file back.
_ROW_NUMBERS = re.compile(r"|X(\.\d)?|\.\.\.\d|Unnamed: 0(\.\d)?|index|level_0")
_SAMPLE_COLUMN = re.compile(r"(tumou?r)?(sample|patient|cell)(id|name|barcode)?")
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
    first = next(blocks, None)
    if first is None or first.size <= n_top * width:
        raise InputError(f"{table.name} has a header but no rows. Check that it was saved or downloaded whole.")
    top = clean(first.at(np.arange(n_top * width))).fill_null("").to_numpy().reshape(-1, width).tolist()
    first = first.after(n_top * width)
    side = list(range(n_side)) if n_side else _side_columns(table.name, header, first)
    kept = np.setdiff1d(np.arange(width), side)
    if not len(kept):
        raise InputError(
            f"{table.name} has no column of numbers; its columns are {examples(header)}. It needs the genes down one "
            "side and the samples along the other, parted by tabs, commas or semicolons."
        )
    numbers, sides, parts, n_cells = Numbers(table.name, decimal), [], [], 0
    for cells in itertools.chain([first], blocks):
        sides.append(pl.DataFrame({str(at): clean(cells.at(np.arange(at, cells.size, width))) for at in side}))
        parts.append(_values(cells, header, kept, sides[-1].to_series(0), numbers, as_sparse))
        n_cells += parts[-1].size
        limits.check(table.name, n_cells, limits.DENSE_VALUES, "values", "Save data of this size as .h5ad.")
    values = sparse.vstack(parts, format="csr") if as_sparse else np.concatenate(parts)
    return _assembled(table.name, header, values, dict(zip(side, pl.concat(sides), strict=True)), kept), top


def frame_grid(frame: Any, decimal: str | None, as_sparse: bool) -> Grid:
    """The grid in a DataFrame. One that holds only numbers is not copied."""
    frame = as_pandas(frame)
    table = FrameTable(frame)
    header, n_index = table.header, len(table.header) - frame.shape[1]
    holds_text = [True] * n_index + [kind.kind not in "biuf" for kind in frame.dtypes]
    doubtful = {at: clean(table.text(at)) for at, name in enumerate(header) if holds_text[at] or _is_annotation(name)}
    side = {
        at: cells for at, cells in doubtful.items() if at < n_index or _is_annotation(header[at], looks_numeric(cells))
    }
    side = {at: clean(table.text(at)) for at in _leading_row_numbers(header, list(side))} | side
    kept = np.setdiff1d(np.arange(len(header)), list(side))
    if not len(kept) or not len(frame):
        raise InputError(f"The table has no numbers. It has {len(frame):,} rows, and the columns {examples(header)}.")
    side = side or {-1: as_text(frame.index)}
    chosen = frame if len(kept) == frame.shape[1] else frame.iloc[:, kept - n_index]
    if any(holds_text[at] for at in kept):
        rows = next(iter(side.values()))
        values = Numbers(table.name, decimal).parse(
            pl.concat(table.text(at) for at in kept.tolist()),
            lambda at: f"in row {rows[at % len(rows)]}, column {header[kept[at // len(rows)]]}",
        )
        values = values.reshape(len(kept), -1).T
    else:
        values = _numbers_in(chosen)
    if as_sparse:
        values = as_csr(values)
    elif values.dtype.kind != "f":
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


def _numbers_in(frame: pd.DataFrame) -> Any:
    kinds = set(frame.dtypes)
    if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds):
        return frame.sparse.to_coo().tocsr()
    if len(kinds) == 1 and isinstance(kinds.pop(), np.dtype):
        return frame.to_numpy()
    return frame.to_numpy(np.float64, na_value=np.nan)


def _is_annotation(heading: str, is_numeric: pl.Series | None = None) -> bool:
    """By its name, or because it mostly holds words."""
    is_words = is_numeric is not None and 2 * is_numeric.sum() < is_numeric.count()
    return is_words or _ANNOTATION.fullmatch(key(heading)) is not None


def _side_columns(name: str, header: list[str], cells: NonzeroCells) -> list[int]:
    """The columns of names and annotation, judged on rows from all over the first block."""
    width = len(header)
    n_rows = cells.size // width
    rows = np.linspace(0, n_rows - 1, min(n_rows, max(100_000 // width, 20))).astype(np.int64)
    sample = cells.at((rows[:, None] * width + np.arange(width)).ravel())
    n_plain = sample.cast(pl.Float64, strict=False).is_not_null().to_numpy().reshape(-1, width).sum(axis=0)
    doubtful = [at for at in range(width) if n_plain[at] < len(rows) or _is_annotation(header[at])]
    verdicts = looks_numeric(
        sample.gather((np.array(doubtful, np.int64)[:, None] + width * np.arange(len(rows))).ravel())
    )
    side = [at for n, at in enumerate(doubtful) if _is_annotation(header[at], verdicts.slice(n * len(rows), len(rows)))]
    side = _leading_row_numbers(header, side) + side
    if not header[0] or is_heading(header[0]):
        return sorted({0, *side})
    first = clean(sample.gather_every(width))
    if not side and (first.str.contains("[.,]").any() or 10 * first.n_unique() < 9 * len(first)):
        raise InputError(f"{name} has numbers in every column, even the first, {header[0]}. Add a column of names.")
    return side or [0]


def _leading_row_numbers(header: list[str], side: list[int]) -> list[int]:
    """The columns before the names that would pass for samples, but are headed as row numbers are."""
    start = next((at for at, heading in enumerate(header) if not _ROW_NUMBERS.fullmatch(heading)), None)
    return [at for at in range(start or 0) if at not in side] if start in side else []


def _are_row_numbers(at: int, header: list[str], side: dict[int, pl.Series]) -> bool:
    """Those of a filtered table have gaps, as Entrez ids do. They show by their heading, and by names beside them."""
    if is_numbering(side[at]):
        return True
    if not _ROW_NUMBERS.fullmatch(header[at]) or not side[at].str.contains(r"^\d{1,6}$").all():
        return False
    return any(_SAMPLE_COLUMN.fullmatch(key(header[other])) or gene_share(side[other]) > 0.5 for other in side)


def _values(
    cells: NonzeroCells, header: list[str], kept: np.ndarray, names: pl.Series, numbers: Numbers, as_sparse: bool
) -> Any:
    is_value = np.zeros(len(header), bool)
    is_value[kept] = True
    chosen = np.tile(is_value, len(names))[cells.places]
    places = cells.places[chosen]

    def where(at: int) -> str:
        row, column = divmod(int(places[at]), len(header))
        return f"in row {names[row]}, column {header[column]}"

    values = numbers.parse(cells.text.filter(chosen), where)
    if as_sparse:
        rows, columns = np.divmod(places[values != 0], len(header))
        return sparse.csr_matrix((values[values != 0], (rows, columns)), shape=(len(names), len(header)))[:, kept]
    dense = np.zeros(cells.size)
    dense[places] = values
    return dense.reshape(len(names), -1).compress(is_value, axis=1)


def _assembled(name: str, header: list[str], values: Any, side: dict[int, pl.Series], kept: np.ndarray) -> Grid:
    # Row numbers name the rows only where nothing else does.
    order = sorted(side, key=lambda at: not side[at].count() or _are_row_numbers(at, header, side))
    headings = distinct_names(header[at] or "id" for at in order)
    annotation = pl.DataFrame({heading: side[at] for heading, at in zip(headings, order, strict=True)})
    columns = pl.Series([header[at] or None for at in kept], dtype=pl.String)
    # Trailing separators leave columns without a name or a value.
    blank = [at for at in columns.is_null().arg_true() if np.isnan(sparse.csr_matrix(values[:, [at]]).toarray()).all()]
    if blank:
        filled = np.setdiff1d(np.arange(len(columns)), blank)
        values, columns = values[:, filled], columns.gather(filled)
    return Grid(name, values, annotation, columns)
