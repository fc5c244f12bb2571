"""Columns of text as small integers, so that each distinct value is cleaned and looked up only once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import polars as pl


@dataclass(frozen=True)
class Coded:
    """Row i holds `names[codes[i]]`."""

    codes: np.ndarray
    names: pl.Series

    @classmethod
    def of(cls, column: pl.Series) -> Self:
        """From a column with categories of its own, or one of text whose values hardly repeat."""
        rows = np.arange(len(column), dtype=np.uint32)
        if column.dtype == pl.String or not len(column):
            return cls(rows, column.cast(pl.String))
        codes = (column.to_physical() + 1).fill_null(0).to_numpy()
        example = np.zeros(codes.max() + 1, np.uint32)  # A row of each code.
        example[codes] = rows
        return cls(codes, column.gather(example).cast(pl.String))

    @classmethod
    def of_categories(cls, column: pd.Series) -> Self:
        coded = column.astype("category").cat
        return cls(coded.codes.to_numpy(), pl.Series(coded.categories.tolist(), dtype=pl.String))

    @classmethod
    def constant(cls, name: str | None, n_rows: int) -> Self:
        return cls(np.zeros(n_rows, np.uint32), pl.Series([name], dtype=pl.String))

    def named(self, names: pl.Series) -> Self:
        return type(self)(self.codes, names)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.codes[rows], self.names)

    def where(self, rows: np.ndarray, other: Self) -> Self:
        """`other` in these rows."""
        codes = np.where(rows, other.codes + np.uint32(len(self.names)), self.codes)
        return type(self)(codes, pl.concat([self.names, other.names]))

    def each(self, of_names: pl.Series | np.ndarray) -> np.ndarray:
        """For each row, the value that belongs to its name."""
        return np.asarray(of_names)[self.codes]

    def counts(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.bincount(self.codes[rows], minlength=len(self.names))

    def values(self, rows: np.ndarray | slice = slice(None)) -> list[str]:
        """The distinct names in these rows, sorted."""
        return self.names.filter(self.counts(rows) > 0).drop_nulls().unique().sort().to_list()

    def sorted(self) -> Self:
        """With distinct names that all occur, in order, so that codes compare as names do. A null becomes ""."""
        used = self.counts() > 0
        names = self.names.filter(used).fill_null("")
        distinct = names.unique().sort()
        ranks = np.zeros(len(used), np.uint32)
        ranks[used] = names.cast(pl.Enum(distinct)).to_physical().to_numpy()
        return type(self)(ranks[self.codes], distinct)

    def categorical(self) -> pd.Categorical:
        tidy = self.sorted()
        return pd.Categorical.from_codes(tidy.codes, pd.Index(tidy.names.to_list(), dtype=object), validate=False)
