"""Results as they lie in an AnnData's `uns`, and so in .h5ad files."""

import json
import re
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.errors import InputError, examples

from . import FORMAT_VERSION, RESULT_TYPES, Result

Kind = TypeVar("Kind", bound=Result)

_SAFE_KEY = re.compile(r"[A-Za-z][\w .()%-]*")


def to_uns(result: Result) -> dict[str, Any]:
    """`run` and `columns` are JSON, since HDF5 holds neither None nor every name as a key."""
    tables = result.tables()
    columns = {name: [[str(column), _is_text(table[column])] for column in table] for name, table in tables.items()}
    parameters = result.run["parameters"].items()
    return {
        "format_version": FORMAT_VERSION,
        "method": result.method,
        "params": {name: value for name, value in parameters if isinstance(value, bool | int | float | str)},
        "run": json.dumps(result.run),
        "columns": json.dumps(columns),
        **{name: storable(table) for name, table in tables.items()},
    }


def from_uns(stored: dict[str, Any]) -> Result:
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"This result has format version {stored['format_version']}, and this genesift reads up to "
            f"{FORMAT_VERSION}. Upgrade genesift."
        )
    tables = {}
    for name, columns in json.loads(stored["columns"]).items():
        table = stored[name].reset_index(drop=True).set_axis([column for column, _ in columns], axis="columns")
        for column in (column for column, is_text in columns if is_text):
            table[column] = table[column].astype(object).to_numpy()
        tables[name] = table
    return RESULT_TYPES[stored["method"]](run=json.loads(stored["run"]), **tables)


def as_result(source: Any, kind: type[Kind] = Result, key: str | None = None) -> Kind:  # type: ignore[assignment]
    """A result as it is, or the one that an AnnData holds. `key` is needed only to choose among several."""
    method = getattr(kind, "method", "mcgfinder or gs.tl.coca")
    if isinstance(source, AnnData):
        methods = {name: entry["method"] for name, entry in source.uns.items() if _is_stored(entry)}
        keys = [name for name, held in methods.items() if issubclass(RESULT_TYPES[held], kind)]
        if not keys:
            raise InputError(f"This AnnData holds no such result. Run gs.tl.{method} on it first.")
        key = key or (keys[0] if len(keys) == 1 else method)
        if key not in keys:
            raise InputError(f"This AnnData holds its results under {examples(keys)}. Give one of them as `key`.")
        source = from_uns(source.uns[key])
    if not isinstance(source, kind):
        raise InputError(f"Expected a {kind.__name__} or an AnnData that holds one, not {type(source).__name__}.")
    return source


def storable(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with numbered rows, and column names and types that every anndata release writes, quickly."""
    keys = [str(name) if _SAFE_KEY.fullmatch(str(name)) else f"_column{i}" for i, name in enumerate(table)]
    columns = {key: _storable_column(table[name]) for key, name in zip(keys, table, strict=True)}
    return pd.DataFrame(columns, pd.RangeIndex(len(table)), copy=False)


def _is_stored(entry: Any) -> bool:
    return isinstance(entry, dict) and "format_version" in entry and entry.get("method") in RESULT_TYPES


def _is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biuf" and not isinstance(column.dtype, pd.CategoricalDtype)


def _storable_column(column: pd.Series) -> Any:
    if column.dtype.kind == "f":
        return column.to_numpy(getattr(column.dtype, "numpy_dtype", None), copy=True, na_value=np.nan)
    if column.dtype.kind in "biu":
        return column.values.copy()
    if _is_text(column):
        codes, labels = pd.factorize(column)
        if labels.inferred_type != "string":
            # Mixed values such as 1 and "1" become one label.
            merged, labels = pd.factorize(np.array([str(label) for label in labels], object))
            codes = np.append(merged, -1)[codes]
        return pd.Categorical.from_codes(codes, pd.Index(labels, dtype=object))
    labels = column.cat.categories
    if labels.dtype.kind in "biuf" or (labels.dtype == object and labels.inferred_type == "string"):
        return column.array.copy()
    return column.array.rename_categories(labels.map(str).astype(object))
