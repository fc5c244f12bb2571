"""Python objects as the records that r/restore.R reads."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.core.errors import InputError
from genesift.results import CohortResults, Result

from .wire import Record

CONTAINERS = ("SummarizedExperiment", "ExpressionSet", "matrix")
_MIXED = ("mixed", "mixed-integer")


def to_record(value: Any, container: str = CONTAINERS[0]) -> Any:
    """`container` is the R class that an AnnData becomes."""
    if value is None or np.isscalar(value):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Result | CohortResults):
        return _result(value)
    if isinstance(value, AnnData):
        return _assays(value, container)
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if isinstance(value, pd.Series):
        return {"kind": "named", "values": _column(value), "names": _text(value.index)}
    if sparse.issparse(value) or (isinstance(value, np.ndarray) and value.ndim == 2):
        return _matrix(value.T)
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {"kind": "list", "items": [to_record(item, container) for item in value.values()], "names": _text(value)}
    if isinstance(value, list | tuple | np.ndarray | pd.Index):
        if len(value) and all(map(np.isscalar, value)) and pd.api.types.infer_dtype(value) not in _MIXED:
            return {"kind": "vector", "values": pd.Series(value).to_numpy()}
        return {"kind": "list", "items": [to_record(item, container) for item in value], "names": None}
    raise InputError(f"An object of type {type(value).__name__} has no form in R.")


def _text(names: Any) -> np.ndarray:
    return np.array([str(name) for name in names], object)


def _column(column: pd.Series, factors: bool = True) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype) and factors:
        codes = column.cat.codes.to_numpy("i4") + 1
        return {
            "kind": "factor",
            "codes": pd.arrays.IntegerArray(codes, codes == 0),
            "levels": _text(column.cat.categories),
            "ordered": bool(column.cat.ordered),
        }
    if column.dtype == object and pd.api.types.infer_dtype(column) in ("boolean", "integer", "floating"):
        column = column.convert_dtypes()
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _table(table: pd.DataFrame, factors: bool = True) -> Record:
    has_names = not pd.api.types.is_integer_dtype(table.index)
    if has_names and not table.index.is_unique:
        table, has_names = table.reset_index(), False
    return {
        "kind": "table",
        "columns": [_column(column, factors) for _, column in table.items()],
        "names": _text(table.columns),
        "n_rows": len(table),
        "row_names": _text(table.index) if has_names else None,
    }


def _matrix(values: Any, genes: Any = None, samples: Any = None) -> Record:
    """Samples × genes, as R's genes × samples."""
    shape = {"dim": np.array(values.shape[::-1]), "row_names": genes, "column_names": samples}
    if not sparse.issparse(values):
        return {"kind": "matrix", **shape, "values": np.asarray(values).ravel()}
    rows = values.tocsr()
    return {"kind": "sparse", **shape, "i": rows.indices, "p": rows.indptr, "x": rows.data.astype("f8", copy=False)}


def _assays(adata: AnnData, container: str) -> Record:
    if container not in CONTAINERS:
        raise InputError(f"`container` must be one of {', '.join(CONTAINERS)}, not {container!r}.")
    adata = adata.to_memory()
    layers = {name: layer for name, layer in adata.layers.items() if name is not None}
    if adata.X is not None:
        main = next((name for name, layer in layers.items() if layer is adata.X), "X")
        layers = {main: adata.X, **layers}
    names = list(layers)[: None if container == CONTAINERS[0] else 1]
    return {
        "kind": "assays",
        "container": container,
        "assays": [_matrix(layers[name], _text(adata.var_names), _text(adata.obs_names)) for name in names],
        "names": _text(names),
        "features": _table(adata.var),
        "samples": _table(adata.obs),
    }


def _result(result: Result | CohortResults) -> Record:
    tables = result.tables()
    items = [_table(table, factors=name == "clinical") for name, table in tables.items()]
    record = {
        "tables": {"kind": "list", "items": items, "names": _text(tables)},
        "headline": result.headline(),
        "overview": _table(result.overview(), factors=False),
    }
    if isinstance(result, CohortResults):
        return {"kind": "cohorts", "classes": "mcgfinder_cohorts", "results": to_record(dict(result)), **record}
    classes = _text([f"{result.method}_result", "genesift_result"])
    return {"kind": "result", "classes": classes, "run": to_record(result.run), **record}
