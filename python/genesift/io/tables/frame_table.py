"""A DataFrame behind the interface of a file's table."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError

from .layout import SAMPLED_ROWS, Row
from .text import ALL_TEXT, Kinds, as_names, as_text

# What messages call data that has no file name.
FRAME, ANNDATA = IN_MEMORY = ("The table", "The AnnData")


class FrameTable:
    """A pandas or polars DataFrame. A pandas index of names is its first column."""

    def __init__(self, frame: pd.DataFrame | pl.DataFrame) -> None:
        self.name, self.ends_within_line, self._frame = FRAME, False, frame
        self._index: list[pd.Index] = []
        if isinstance(frame, pd.DataFrame) and (frame.index.names != [None] or frame.index.dtype.kind not in "iu"):
            self._index = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
        names = [*(level.name for level in self._index), *frame.columns]
        self.header = ["" if name is None else str(name).strip() for name in names]
        if not self.header:
            raise InputError("The table has no columns. Check how it was made.")

    def first_rows(self) -> list[Row]:
        columns = [as_names(self.column(at)[:SAMPLED_ROWS]).fill_null("") for at in range(len(self.header))]
        return [list(row) for row in zip(*columns, strict=True)]

    def columns(
        self, positions: Mapping[str, int], kinds: Kinds = ALL_TEXT, min_cells: int = 0
    ) -> Iterator[pl.DataFrame]:
        yield pl.DataFrame({name: as_text(self.column(at), kinds.get(name)) for name, at in positions.items()})

    def count(self, account: Account, source: str) -> None:
        account.read(source, "rows", len(self._frame))

    def treat_header_as_row(self) -> None:
        """A DataFrame's header is never a row."""

    def column(self, position: int) -> Any:
        if position < len(self._index):
            return self._index[position]
        if isinstance(self._frame, pl.DataFrame):
            return self._frame.to_series(position)
        return self._frame.iloc[:, position - len(self._index)].array


def is_frame(source: object) -> bool:
    return isinstance(source, pd.DataFrame | pl.DataFrame)


def as_pandas(frame: pd.DataFrame | pl.DataFrame) -> pd.DataFrame:
    """polars' own conversion needs pyarrow."""
    return pd.DataFrame({each.name: each.to_numpy() for each in frame}) if isinstance(frame, pl.DataFrame) else frame


def as_frame(source: Any, *headings: str) -> Any:
    """A mapping or a Series as a table of two columns. Anything else is unchanged."""
    if isinstance(source, Mapping | pd.Series):
        return pd.Series(source).rename(headings[1]).rename_axis(headings[0]).reset_index()
    return source
