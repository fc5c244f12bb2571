"""Columns of any type as clean text."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from genesift.core.errors import InputError

Kinds = Mapping[str, pl.DataType]
ALL_TEXT: Kinds = {}
# No-break spaces, and what cannot be seen at all.
_LOOKALIKES = dict.fromkeys("\xa0\u2007\u202f", " ") | dict.fromkeys("\0\u200b\ufeff", "")


def clean(cells: pl.Series) -> pl.Series:
    """Without padding and surrounding quotes, and with plain spaces. A blank cell is null."""
    if not cells.str.contains(r'[^ -~]|^[ "]| $|^$').any():
        return cells
    if cells.str.contains(r"[^ -~]").any():
        cells = cells.str.replace_many(_LOOKALIKES).str.normalize("NFC")
    cells = cells.str.strip_chars()
    quoted = cells.str.starts_with('"') & cells.str.ends_with('"')
    if quoted.any():
        inner = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
        cells = inner.str.strip_chars().zip_with(quoted, cells)
    return cells.set(cells == "", None)  # type: ignore[arg-type]


def clean_rows(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The same for rows of any lengths, with "" where blank."""
    cells = iter(clean(pl.Series([cell for row in rows for cell in row], dtype=pl.String)).fill_null("").to_list())
    return [list(itertools.islice(cells, len(row))) for row in rows]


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
            names = as_text(pl.Series(np.asarray(distinct, np.float64 if distinct.dtype.kind == "f" else np.int64)))
        else:
            names = pl.Series([str(name) for name in distinct.tolist()], dtype=pl.String)
        return names.extend_constant(None, 1).cast(kind).gather(codes)
    if values.dtype.is_float():
        values = values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String).cast(kind)


def as_names(values: Any) -> pl.Series:
    return clean(as_text(values))


def as_index(names: pl.Series | Sequence[str]) -> pd.Index:
    return pd.Index(names.to_list() if isinstance(names, pl.Series) else names, dtype=object)
