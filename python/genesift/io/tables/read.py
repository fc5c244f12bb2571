"""Tables from a file or from memory behind one interface, and small tables and lists read whole."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError

from .cells import clean, find, is_heading
from .delimited import Kinds, TextTable
from .labels import FRAME, is_numbering
from .layout import SAMPLED_LINES, IsHeader
from .numbers import MISSING, Numbers, looks_numeric
from .text import as_path, is_path


class FrameTable:
    """A pandas or polars DataFrame, seen as a `TextTable` is. A pandas index of names is its first column."""

    def __init__(self, frame: pd.DataFrame | pl.DataFrame) -> None:
        self.name = FRAME
        self.n_rows = len(frame)
        self.least_width = 0
        self.ends_within_line = False
        self.preamble: list[str] = []
        self._frame = frame
        self._index: list[pd.Index] = []
        if isinstance(frame, pd.DataFrame) and (frame.index.names != [None] or frame.index.dtype.kind not in "iu"):
            self._index = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        names = [*(level.name for level in self._index), *frame.columns]
        self.header = ["" if name is None else str(name).strip() for name in names]
        if not self.header:
            raise InputError("The table has no columns. Check how it was made.")

    def first_rows(self) -> list[list[str]]:
        columns = [as_text(self._column(at)[:SAMPLED_LINES]) for at in range(len(self.header))]
        return [list(row) for row in zip(*(clean(column).fill_null("") for column in columns), strict=True)]

    def columns(self, positions: Mapping[str, int], kinds: Kinds | None = None) -> Iterator[pl.DataFrame]:
        yield pl.DataFrame({name: as_text(self._column(at), (kinds or {}).get(name)) for name, at in positions.items()})

    def text(self, position: int) -> pl.Series:
        return as_text(self._column(position))

    def count(self, account: Account, source: str) -> None:
        account.read(source, "rows", self.n_rows)

    def _column(self, position: int) -> Any:
        if position < len(self._index):
            return self._index[position]
        if isinstance(self._frame, pl.DataFrame):
            return self._frame.to_series(position)
        return self._frame.iloc[:, position - len(self._index)].array


Table = TextTable | FrameTable


def is_frame(source: Any) -> bool:
    return isinstance(source, pd.DataFrame | pl.DataFrame)


def as_pandas(frame: Any) -> pd.DataFrame:
    """polars' own conversion needs pyarrow."""
    return pd.DataFrame({each.name: each.to_numpy() for each in frame}) if isinstance(frame, pl.DataFrame) else frame


def open_table(source: Any, is_header: IsHeader | None = None, separators: str = ";, ") -> Table:
    if is_frame(source):
        return FrameTable(source)
    if is_path(source):
        return TextTable(as_path(source), is_header, separators)
    raise InputError(f"Expected a file or a table, not {type(source).__name__}.")


def as_series(values: Any) -> pd.Series:
    if isinstance(values, Iterable) and not hasattr(values, "dtype"):
        values = list(values)
    nested = isinstance(values, list) and not all(map(pd.api.types.is_scalar, values))
    if nested or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise InputError(
            f"Expected a file, a table or a flat list of values, and this {type(values).__name__} is none."
        )
    return pd.Series(values, copy=False)


def as_text(values: Any, kind: pl.DataType | None = None) -> pl.Series:
    """Any column as text, with whole numbers written without a point. Missing values are null."""
    kind = kind or pl.String()
    if not isinstance(values, pl.Series):
        codes, distinct = pd.factorize(as_series(values))
        distinct = distinct.astype(distinct.categories.dtype) if isinstance(distinct, pd.CategoricalIndex) else distinct
        if distinct.dtype.kind in "iuf":
            names = as_text(
                pl.Series(np.asarray(distinct, dtype=np.float64 if distinct.dtype.kind == "f" else np.int64))
            )
        else:
            names = pl.Series([str(name) for name in distinct.tolist()], dtype=pl.String)
        return names.extend_constant(None, 1).cast(kind).gather(codes)
    if values.dtype.is_float():
        values = values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String).cast(kind)


def clean_columns(table: Table, positions: Mapping[str, int]) -> Iterator[pl.DataFrame]:
    for block in table.columns(positions):
        yield pl.DataFrame([clean(column) for column in block])


def whole(table: Table) -> list[pl.Series]:
    """Every column's clean cells."""
    return pl.concat(clean_columns(table, {str(at): at for at in range(len(table.header))})).get_columns()


def read_table(source: Any, header: bool = True) -> pd.DataFrame:
    """A small table. The first column stays text, and other columns of numbers become numbers.

    With `header=False` a file's first line is a row, the columns are numbered from 0, and every cell is text.
    """
    if is_frame(source):
        return as_pandas(source).copy()
    table = open_table(source)
    if isinstance(table, TextTable) and not header:
        table.treat_header_as_row()
    table.least_width = 1
    columns = [(name, cells) for name, cells in zip(table.header, whole(table), strict=True) if name or cells.count()]
    if not header:
        return pd.DataFrame({at: cells.fill_null("").to_numpy() for at, (_, cells) in enumerate(columns)})
    names = distinct_names(name for name, _ in columns)
    values = [typed(cells) if at else cells.to_numpy() for at, (_, cells) in enumerate(columns)]
    return pd.DataFrame(dict(zip(names, values, strict=True)))


def typed(cells: pl.Series) -> np.ndarray:
    """Numbers if every cell is plainly one. Codes such as 007 stay text."""
    cells = cells.set(cells.str.to_lowercase().is_in(list(MISSING - {"none", "-"})), None)  # type: ignore[arg-type]
    if cells.count() and looks_numeric(cells, truth_values=False).all() and not cells.str.contains(r"^0\d").any():
        try:
            values = Numbers("a table").parse(cells, str)
        except InputError:
            return cells.to_numpy()
        return values.astype(np.int64) if cells.fill_null("").str.contains(r"^-?\d{1,15}$").all() else values
    return cells.to_numpy()


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that has occurred before."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            number += 1
            candidate = f"{name} ({number})"
        taken[candidate] = None
    return list(taken)


def _numbers_rows_of(first: pl.Series, second: pl.Series) -> bool:
    """The row numbers of a filtered table have gaps."""
    before_words = first.str.contains(r"^\d+$").all() and not looks_numeric(second).any()
    return second.is_unique().all() and (before_words or is_numbering(first))


def read_names(source: Any, headings: Iterable[str] = ()) -> list[str]:
    """The distinct names in a list, or in a table's column: the first, unless one has one of the `headings`."""
    if not is_path(source) and not is_frame(source):
        return clean(as_text(source)).drop_nulls().unique(maintain_order=True).to_list()
    table = open_table(source, separators=";,")
    position = find(table.header, *headings)
    if position is None and isinstance(table, TextTable) and table.header[0] and not is_heading(table.header[0]):
        table.treat_header_as_row()
    table.least_width = 1
    positions = [position] if position is not None else range(len(table.header))[:2]
    first, *second = pl.concat(clean_columns(table, {str(at): at for at in positions}))
    # R and pandas write row numbers first.
    names = second[0] if second and not table.header[0] and _numbers_rows_of(first, second[0]) else first
    return names.drop_nulls().unique(maintain_order=True).to_list()
