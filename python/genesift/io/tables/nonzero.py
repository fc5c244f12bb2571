"""The cells of a block of rows without those that are just 0, as nearly all of a mutation matrix's are."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl


@dataclass(frozen=True)
class NonzeroCells:
    """`text` holds the raw cells at `places`, which count through all `size` cells, row after row."""

    text: pl.Series
    places: np.ndarray
    size: int

    @classmethod
    def of(cls, rows: bytes, separator: str) -> Self:
        codes = np.frombuffer(rows.replace(separator.encode(), b"\n"), np.uint8)
        is_end = codes == ord("\n")
        is_zero = np.zeros(len(codes), bool)
        is_zero[1:-1] = is_end[:-2] & (codes[1:-1] == ord("0")) & is_end[2:]
        keep = ~(is_zero | np.roll(is_zero, 1))
        kept = codes[keep]
        # Each zero takes two bytes, so how far a cell's end has moved counts the zeros before it.
        zeros_before = (np.flatnonzero(is_end & keep) - np.flatnonzero(kept == ord("\n"))) // 2
        text = pl.read_lines(kept.tobytes()).to_series().rechunk()
        return cls(text, np.arange(len(text)) + zeros_before, int(np.count_nonzero(is_end)))

    def at(self, places: np.ndarray) -> pl.Series:
        found = np.searchsorted(self.places, places).clip(max=len(self.places) - 1)
        return self.text.gather(found).scatter(np.flatnonzero(self.places[found] != places), "0")

    def after(self, n_cells: int) -> Self:
        start = int(np.searchsorted(self.places, n_cells))
        return type(self)(self.text[start:], self.places[start:] - n_cells, self.size - n_cells)
