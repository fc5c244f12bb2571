"""A table as the page holds it: by column, rounded and compressed."""

import base64
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from ._columns import LISTS, OPENS, SHARES, heading

# As many as a paper prints, and one more. Each further digit adds a fifth to the page.
DIGITS = 4
# About what fits in the page, which spares compressing the rest.
MOST_CELLS = 1_800_000


@dataclass(frozen=True)
class Table:
    """`headings` replace the usual ones. `file` has the rows that do not fit: those of the highest `ranks`."""

    rows: pd.DataFrame
    meanings: Mapping[str, str]
    headings: Mapping[str, str] = field(default_factory=dict)
    file: str = ""
    ranks: np.ndarray | None = None
    shares: Collection[str] = SHARES
    most_cells: int = MOST_CELLS

    def heading(self, column: str) -> str:
        return self.headings.get(column) or heading(column)

    def packed(self, most_rows: int | None = None) -> tuple[str, int]:
        """The text for the page, and the number of rows in it. Columns without a value are left out."""
        most_rows = self.most_cells // max(self.rows.shape[1], 1) if most_rows is None else most_rows
        ranks = np.arange(len(self.rows)) + 1 if self.ranks is None else self.ranks
        rows, last = self.rows, ranks.max(initial=0)
        if len(rows) > most_rows:
            last = np.partition(ranks, most_rows)[most_rows] - 1
            rows = rows[ranks <= last]
        encoded = {name: self._column(name, rows[name]) for name in rows}
        columns = {name: each for name, each in encoded.items() if each[1].count()}
        about = {"columns": [each[0] for each in columns.values()], "length": len(rows), "last": int(last)}
        about |= {"total": len(self.rows), "file": self.file}
        # polars writes numbers many times faster than json does.
        values = pl.DataFrame({f"c{i}": each[1] for i, each in enumerate(columns.values())}).select(pl.all().implode())
        return compressed(f"[{json.dumps(about)},{values.write_ndjson() or '{}'}]"), len(rows)

    def _column(self, name: str, values: pd.Series) -> tuple[dict[str, Any], pl.Series]:
        """A description, and numbers: for text, positions in the description's `levels`."""
        about: dict[str, Any] = {"name": name, "heading": self.heading(name), "meaning": self.meanings.get(name, "")}
        about |= {"opens": "gene" if name in LISTS else OPENS.get(name), "isList": name in LISTS}
        if values.dtype.kind in "iuf":
            numbers = pl.Series(values.to_numpy(float, na_value=np.nan), nan_to_null=True)
            is_whole = (numbers == numbers.round()).all() and numbers.abs().lt(2**53).all()
            about |= {"isWhole": is_whole, "isShare": name in self.shares}
            return about, numbers.cast(pl.Int64) if is_whole else numbers.round_sig_figs(DIGITS)
        codes, distinct = pd.factorize(values)
        levels = [("yes" if each else "no") if isinstance(each, bool) else str(each) for each in distinct.tolist()]
        positions = pl.Series([at if level else None for at, level in enumerate([*levels, ""])], dtype=pl.Int32)
        return about | {"levels": levels}, positions.gather(codes)


def compressed(text: str) -> str:
    """As a browser's DecompressionStream reads it. The higher levels take thrice the time to save a tenth."""
    return base64.b64encode(zlib.compress(text.encode(), level=1)).decode()
