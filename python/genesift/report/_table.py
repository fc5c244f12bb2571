"""A table as the page's script wants it: compact, and ready to sort."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MOST_ROWS = 25_000
_PAGE = 15


@dataclass(frozen=True)
class Table:
    """Each column holds its distinct texts in ascending order of value, and each row's code into them (-1: missing).

    The script sorts the codes, so it never parses a number, and repeated values cost little.
    """

    name: str
    title: str
    note: str
    columns: list[dict[str, Any]]
    meanings: dict[str, str]
    choice: str | None

    @property
    def first_page(self) -> list[list[tuple[str, bool]]]:
        """Text and whether it is a number, for viewers that run no scripts."""
        cells = [
            [(column["texts"][code] if code >= 0 else "", column["numeric"]) for code in column["codes"][:_PAGE]]
            for column in self.columns
        ]
        return [list(row) for row in zip(*cells, strict=True)]

    @property
    def data(self) -> dict[str, Any]:
        return {"columns": self.columns, "page": _PAGE, "choice": self.choice}


def table(
    name: str, title: str, rows: pd.DataFrame, meanings: Mapping[str, str], note: str = "", choice: str | None = None
) -> Table:
    """`name` is the result's table. `choice` is a column that gets a menu. Columns without a value are left out."""
    if len(rows) > MOST_ROWS:
        rows, note = rows.head(MOST_ROWS), f"The first {MOST_ROWS:,} of {len(rows):,} rows; {name}.tsv has them all."
    columns = [column for column in (_column(rows[label]) for label in rows) if any(column["texts"])]
    explained = {column["name"]: meanings[column["name"]] for column in columns if column["name"] in meanings}
    return Table(name, title, note, columns, explained, choice)


def _column(values: pd.Series) -> dict[str, Any]:
    is_flag = pd.api.types.is_bool_dtype(values)
    is_numeric = pd.api.types.is_numeric_dtype(values) and not is_flag
    if is_flag or is_numeric:
        codes, distinct = pd.factorize(values, sort=True)
        texts = [("yes" if value else "no") if is_flag else _number(value) for value in distinct.tolist()]
    else:
        codes, distinct = pd.factorize(values.mask(values.isin([""])))
        names = [str(value) for value in distinct]
        order = sorted(range(len(names)), key=lambda code: names[code].casefold())
        codes, texts = np.r_[np.argsort(order), -1][codes], [names[code] for code in order]
    merged, shown = pd.factorize(np.array(texts, dtype=object))
    return {
        "name": values.name,
        "numeric": is_numeric,
        "texts": list(shown),
        "codes": np.r_[merged, -1][codes].tolist(),
    }


def _number(value: float) -> str:
    if isinstance(value, int) or 100 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value:.1e}" if 0 < abs(value) < 0.001 else f"{value:.3g}"
