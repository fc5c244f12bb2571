"""A table of numbers with names down its side and along its top: a mutation matrix or expression values."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from genesift.core.errors import InputError, examples
from genesift.genes.names import is_human_gene

from . import limits
from .axis_names import gene_share, genes_are_second, is_numbering, is_tally
from .file_table import FileTable
from .frame_table import FrameTable, as_pandas
from .headings import ROW_NUMBERS, SAMPLE_HEADINGS, distinct_names, find, is_heading, key
from .numbers import Numbers, is_number, looks_numeric
from .text import as_names, as_text, clean

# Columns that may hold numbers, but never a sample's: featureCounts', cBioPortal's, DESeq2's, limma's and others'.
_ANNOTATION = re.compile(
    r"(entrez|ncbi|hgnc|locus)(gene)?(id)?|(gene|probe|probeset|feature|transcript|sample|patient)?id(ref)?|gene"
    r"|(gene|transcript)?(start|end|strand|chr|chrom|chromosome)"
    r"|(gene|transcript|tx|cds|exon|exonic|eff|effective|feature)?(length|len|size)"
    r"|description|(gene)?(symbol|name|title)|gweight|gorder|unnamed0|index"
    r"|width|basemean|log2?(fc|foldchange)|lfcse|stat|logcpm|aveexpr|(adj)?[pq]val(ue)?|padj|fdr|(row)?(mean|median)|average"
    r"|.*(detection|[pq]val(ue)?|padj|log2?(fc|foldchange))"
)
# 16 MB as floats.
_CELLS_AT_ONCE = 2_000_000
# Enough cells, and in a wide table rows, to tell words from numbers.
_SAMPLED_CELLS, _FEWEST_SAMPLED_ROWS = 100_000, 20


@dataclass
class Matrix:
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


def read_matrix(table: FileTable, decimal: str | None, as_sparse: bool, n_side: int = 0, n_top: int = 0) -> Matrix:
    """If the format says so, the first `n_side` columns are annotation, and the first `n_top` rows are passed over."""
    header = table.header
    if (
        len(header) > 1
        and all(map(is_number, filter(None, header[1:])))
        and (is_tally(header[0]) or is_human_gene(header[:1])[0])
    ):
        raise InputError(
            f"{table.name} starts with values for {header[0]}. Add a header line that names the samples. A counting "
            "program's file holds one sample: join those of all samples, with one column for each."
        )
    numbers, side, sides, parts = Numbers(table.name, decimal), list(range(n_side)), [], list[Any]()
    for n_rows, cells in table.cells():
        if not parts and n_top:
            n_rows, cells = n_rows - n_top, cells.filter(pl.col("row") >= n_top).with_columns(pl.col("row") - n_top)
        side = side or _side_columns(table.name, header, cells, n_rows)
        is_side = pl.col("column").is_in(side)
        named, kept = cells.filter(is_side), _value_columns(table.name, header, side)
        sides.append(pl.DataFrame({str(at): _column(named, at, n_rows) for at in side}))
        parts.append(_values(cells.filter(~is_side), header, kept, sides[-1].to_series(0), numbers, as_sparse))
        n_values = sum(part.size for part in parts)
        limits.check(table.name, n_values, limits.DENSE_VALUES, "values", "Save data of this size as .h5ad.")
    if not sum(map(len, sides)):
        raise InputError(f"{table.name} has a header but no rows. Check that it was saved or downloaded whole.")
    values = sparse.vstack(parts, format="csr") if as_sparse else np.concatenate(parts)
    return _assembled(table.name, header, values, dict(zip(side, pl.concat(sides), strict=True)), kept)


def frame_matrix(frame: pd.DataFrame | pl.DataFrame, decimal: str | None, as_sparse: bool) -> Matrix:
    """The matrix in a DataFrame. One that holds only numbers is not copied."""
    frame = as_pandas(frame)
    table = FrameTable(frame)
    header, n_index = table.header, len(table.header) - frame.shape[1]
    text = {n_index + at for at, kind in enumerate(frame.dtypes) if kind.kind not in "biuf"}
    verdicts = {at: looks_numeric(as_text(table.column(at))) for at in text}
    words = {at for at, is_numeric in verdicts.items() if 2 * is_numeric.sum() < is_numeric.count()}
    positions = _annotation_columns(header, words.union(range(n_index)))
    side = {at: as_names(table.column(at)) for at in positions} or {-1: as_text(frame.index)}
    kept = _value_columns(table.name, header, positions)
    if not len(frame):
        raise InputError(f"The table has no rows, only the columns {examples(header)}. Check how it was made.")
    if text.intersection(kept):
        rows = next(iter(side.values()))
        values = Numbers(table.name, decimal).parse(
            pl.concat(as_text(table.column(at)) for at in kept.tolist()),
            lambda at: f"in row {rows[at % len(rows)]}, column {header[kept[at // len(rows)]]}",
        )
        values = values.reshape(len(kept), -1).T
    else:
        values = _numbers_in(frame if len(kept) == frame.shape[1] else frame.iloc[:, kept - n_index])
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


def _numbers_in(frame: pd.DataFrame) -> Any:
    kinds = set(frame.dtypes)
    if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in kinds):
        return frame.sparse.to_coo().tocsr()
    if len(kinds) == 1 and isinstance(kinds.pop(), np.dtype):
        return frame.to_numpy()
    return frame.to_numpy(np.float64, na_value=np.nan)


def _side_columns(name: str, header: list[str], cells: pl.DataFrame, n_rows: int) -> list[int]:
    """A file's columns of names and annotation, judged on rows from all over its first block."""
    step = max(min(n_rows * len(header) // _SAMPLED_CELLS, n_rows // _FEWEST_SAMPLED_ROWS), 1)
    odd = cells.filter(pl.col("row") % step == 0).filter(pl.col("cell").cast(pl.Float64, strict=False).is_null())
    is_numeric, columns = looks_numeric(odd["cell"]), odd["column"]
    n_words, n_blank = (
        np.bincount(columns.filter(which), minlength=len(header)) for which in (~is_numeric, is_numeric.is_null())
    )
    side = _annotation_columns(header, set(np.flatnonzero(2 * n_words > len(range(0, n_rows, step)) - n_blank)))
    if not header[0] or is_heading(header[0]):
        return sorted({0, *side})
    if not side and len(header) > 1 and _are_values(_column(cells, 0, n_rows), _column(cells, 1, n_rows)):
        raise InputError(f"{name} has numbers in every column, even the first, {header[0]}. Add a column of names.")
    return side or [0]


def _are_values(first: pl.Series, second: pl.Series) -> bool:
    """Ids are whole numbers, hardly repeat, and do not rise with the next column as a sample's counts do."""
    ranks = pd.DataFrame([column.cast(pl.Float64, strict=False).to_numpy() for column in (first, second)]).T.rank()
    is_related = ranks.corr(min_periods=_FEWEST_SAMPLED_ROWS).iloc[0, 1] > 0.5
    return first.str.contains("[.,]").any() or first.n_unique() < 0.9 * len(first) or is_related


def _annotation_columns(header: list[str], of_words: set[int]) -> list[int]:
    """Those of words, those that are named as annotation, and any before them that are headed as row numbers are."""
    side = {at for at, heading in enumerate(header) if at in of_words or _ANNOTATION.fullmatch(key(heading))}
    start = next((at for at, heading in enumerate(header) if not ROW_NUMBERS.fullmatch(heading)), 0)
    return sorted(side.union(range(start)) if start in side else side)


def _value_columns(name: str, header: list[str], side: list[int]) -> np.ndarray:
    if len(side) >= len(header):
        raise InputError(
            f"{name} has no column of numbers; its columns are {examples(header)}. It needs the genes down one "
            "side and the samples along the other, parted in a file by tabs, commas or semicolons."
        )
    return np.setdiff1d(np.arange(len(header)), side)


def _column(cells: pl.DataFrame, at: int, n_rows: int) -> pl.Series:
    found = cells.filter(column=at)
    return clean(pl.repeat("0", n_rows, eager=True).scatter(found["row"], found["cell"]))


def _are_row_numbers(at: int, header: list[str], side: dict[int, pl.Series]) -> bool:
    """Those of a filtered table have gaps, as Entrez ids do. They show by their heading, and by names beside them."""
    if is_numbering(side[at]):
        return True
    if not ROW_NUMBERS.fullmatch(header[at]) or not side[at].str.contains(r"^\d{1,6}$").all():
        return False
    has_samples = find([header[other] for other in side], *SAMPLE_HEADINGS, "Patient_ID", "Patient", "Cell", "Cell_ID")
    return has_samples is not None or any(gene_share(names) > 0.5 for names in side.values())


def _values(
    cells: pl.DataFrame, header: list[str], kept: np.ndarray, names: pl.Series, numbers: Numbers, as_sparse: bool
) -> Any:
    rows, columns = cells["row"].to_numpy(), cells["column"].to_numpy()
    found = numbers.parse(cells["cell"], lambda at: f"in row {names[int(rows[at])]}, column {header[columns[at]]}")
    places = np.searchsorted(kept, np.arange(len(header))).astype(np.int32)
    values = sparse.coo_matrix((found, (rows, places[columns])), shape=(len(names), len(kept)))
    if not as_sparse:
        return values.toarray()
    values.eliminate_zeros()
    return values.tocsr()


def _assembled(name: str, header: list[str], values: Any, side: dict[int, pl.Series], kept: np.ndarray) -> Matrix:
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
    return Matrix(name, values, annotation, columns)
