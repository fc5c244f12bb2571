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
        """From a column with categories of its own, or one of text."""
        if column.dtype == pl.String:
            # Where the values are many, numbering their 64-bit hashes is three times as fast as making categories.
            codes, _ = pd.factorize(column.hash().to_numpy(), size_hint=len(column) // 4)
        else:
            numbers = column.to_physical()
            codes = ((numbers + 1).fill_null(0) if column.has_nulls() else numbers).to_numpy()
        example = np.zeros(codes.max(initial=0) + bool(len(codes)), np.uint32)  # A row of each code.
        example[codes] = np.arange(len(codes), dtype=np.uint32)
        return cls(codes.astype(_smallest(len(example))), column.gather(example).cast(pl.String))

    @classmethod
    def of_categories(cls, column: pd.Series) -> Self:
        coded = column.astype("category").cat
        return cls(coded.codes.to_numpy(), pl.Series(coded.categories.tolist(), dtype=pl.String))

    def named(self, names: pl.Series) -> Self:
        return type(self)(self.codes, names)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.codes.take(rows), self.names)

    def where(self, rows: np.ndarray, other: Self) -> Self:
        """`other` in these rows."""
        codes = np.where(rows, other.codes + np.int32(len(self.names)), self.codes)
        return type(self)(codes, pl.concat([self.names, other.names]))

    def each(self, of_names: pl.Series | np.ndarray) -> np.ndarray:
        """For each row, the value that belongs to its name."""
        return np.asarray(of_names).take(self.codes)

    def counts(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.bincount(self.codes[rows], minlength=len(self.names))

    def values(self) -> list[str]:
        """The distinct names that occur, sorted."""
        return self.names.filter(self._is_used()).drop_nulls().unique().sort().to_list()

    def sorted(self) -> Self:
        """With distinct names that all occur, in order, so that codes compare as names do. A null becomes ""."""
        used = self._is_used()
        names = self.names.filter(used).fill_null("")
        distinct = names.unique().sort()
        ranks = np.zeros(len(used), _smallest(len(distinct)))
        ranks[used] = names.cast(pl.Enum(distinct)).to_physical().to_numpy()
        return type(self)(ranks.take(self.codes), distinct)

    def categorical(self) -> pd.Categorical:
        """Of a column that is `sorted`."""
        return pd.Categorical.from_codes(self.codes, pd.Index(self.names.to_list(), dtype=object), validate=False)

    def _is_used(self) -> np.ndarray:
        used = np.zeros(len(self.names), bool)
        used[self.codes] = True
        return used


def _smallest(n_names: int) -> np.dtype:
    """The type that pandas would give their codes. A million rows of it stay in the processor's cache."""
    return np.min_scalar_type(-n_names - 2)
