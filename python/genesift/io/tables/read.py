"""Any source as a table, and small tables and lists read whole."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
import polars as pl

from genesift.core.errors import InputError

from .axis_names import is_numbering
from .file_table import LIST_SEPARATORS, SEPARATORS, FileTable
from .files import is_path
from .frame_table import FrameTable, as_pandas, is_frame
from .headings import distinct_names, find, is_heading
from .layout import IsHeader
from .numbers import looks_numeric, typed_columns
from .text import as_names, clean

Table = FileTable | FrameTable


def open_table(source: Any, is_header: IsHeader | None = None, separators: str = SEPARATORS) -> Table:
    """A file's or a DataFrame's table. `is_header` knows the header where titles may pass for it."""
    if isinstance(source, Table):
        return source
    if is_frame(source):
        return FrameTable(source)
    if is_path(source):
        return FileTable(source, is_header, separators)
    raise InputError(f"Expected a file or a table, not {type(source).__name__}.")


def clean_columns(table: Table, positions: Mapping[str, int], min_cells: int = 0) -> Iterator[pl.DataFrame]:
    for block in table.columns(positions, min_cells=min_cells):
        yield pl.DataFrame([clean(column) for column in block])


def whole(table: Table, min_cells: int = 1) -> list[pl.Series]:
    """Every column's clean cells."""
    return pl.concat(clean_columns(table, {str(at): at for at in range(len(table.header))}, min_cells)).get_columns()


def filled_columns(table: Table) -> dict[str, pl.Series]:
    """The columns that have a name or a value, under distinct names."""
    filled = [(name, cells) for name, cells in zip(table.header, whole(table), strict=True) if name or cells.count()]
    return dict(zip(distinct_names(name for name, _ in filled), (cells for _, cells in filled), strict=True))


def read_table(source: Any, header: bool = True) -> pd.DataFrame:
    """A small table. The first column stays text, and other columns of numbers become numbers.

    With `header=False` a file's first line is a row, the columns are numbered from 0, and every cell is text.
    """
    if is_frame(source):
        return as_pandas(source).copy()
    table = open_table(source)
    if not header:
        table.treat_header_as_row()
    columns = filled_columns(table)
    if not header:
        return pd.DataFrame({at: cells.fill_null("").to_numpy() for at, cells in enumerate(columns.values())})
    return pd.DataFrame(typed_columns(columns) | {name: columns[name].to_numpy() for name in list(columns)[:1]})


def read_names(source: Any, headings: Iterable[str] = ()) -> list[str]:
    """The distinct names in a list, or in a table's column: the first, unless one has one of the `headings`."""
    if not (is_path(source) or is_frame(source) or isinstance(source, Table)):
        return as_names(source).drop_nulls().unique(maintain_order=True).to_list()
    table = open_table(source, separators=LIST_SEPARATORS)
    position = find(table.header, *headings)
    if position is None and table.header[0] and not is_heading(table.header[0]):
        table.treat_header_as_row()
    positions = [position] if position is not None else range(len(table.header))[:2]
    first, *second = pl.concat(clean_columns(table, {str(at): at for at in positions}, min_cells=1))
    # R and pandas write row numbers first.
    names = second[0] if second and not table.header[0] and _numbers_rows_of(first, second[0]) else first
    return names.drop_nulls().unique(maintain_order=True).to_list()


def _numbers_rows_of(first: pl.Series, second: pl.Series) -> bool:
    """The row numbers of a filtered table have gaps."""
    before_words = first.str.contains(r"^\d+$").all() and not looks_numeric(second).any()
    return second.is_unique().all() and (before_words or is_numbering(first))
