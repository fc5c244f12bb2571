"""Result tables as tab-separated text that is safe to open in a spreadsheet."""

import re
from collections.abc import Callable
from functools import partial
from typing import IO

import numpy as np
import pandas as pd
import polars as pl

_FORMULA = re.compile(r"\s*[=+\-@]")


def tsv_writer(table: pd.DataFrame) -> Callable[[IO[bytes]], object]:
    """Numbers keep every digit. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return partial(pl.DataFrame({_as_text(name): _column(table[name]) for name in table}).write_csv, separator="\t")


def _as_text(value: object) -> str:
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) else text


def _column(values: pd.Series) -> pl.Series:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
        return pl.Series(values.to_numpy(), nan_to_null=True)
    codes, labels = pd.factorize(values)
    # TRUE and FALSE are booleans to pandas, R and spreadsheets alike.
    is_text = values.dtype.kind not in "biuf"
    cells = [(_as_text(label) or None) if is_text else str(label).upper() for label in labels.tolist()]
    return pl.Series([*cells, None], dtype=pl.String).gather(codes)
