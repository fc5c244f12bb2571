"""Python objects from the records that r/extract.R makes."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from genesift.core.errors import InputError, examples
from genesift.results import FORMAT_VERSION, RESULT_TYPES, CohortResults, Result

from .wire import Record

if TYPE_CHECKING:
    from anndata import AnnData


def to_python(value: Any) -> Any:
    return _BUILDERS[value["kind"][0]](value) if isinstance(value, dict) else value


def _plain(values: Any) -> list[Any]:
    return pd.Series(to_python(values)).to_numpy(object, na_value=None).tolist()


def _scalar(record: Record) -> Any:
    """NA is not None, which would quietly stand for an option's default."""
    (value,) = _plain(record["values"])
    return np.nan if value is None else value


def _vector(record: Record) -> pd.Series | list[Any]:
    is_factor = isinstance(record["values"], dict)
    if record["names"] is None and not is_factor:
        values = _plain(record["values"])
        # Entrez ids typed in R are doubles, and 7157.0 names no gene.
        whole = all(isinstance(value, float) and value.is_integer() for value in values)
        return [int(value) for value in values] if whole else values
    return pd.Series(to_python(record["values"]), index=record["names"])


def _factor(record: Record) -> pd.Categorical:
    codes = pd.array(record["codes"]).to_numpy("i4", na_value=0)
    # A level may itself be NA.
    positions, levels = pd.factorize(record["levels"])
    return pd.Categorical.from_codes(np.append(-1, positions)[codes], levels, ordered=bool(record["ordered"][0]))


def _list(record: Record) -> dict[str, Any] | list[Any]:
    items, names = [to_python(item) for item in record["items"]], record["names"]
    if names is None:
        return items
    if not all(names):
        raise InputError("Some elements of a list have names and some have none. Name them all.")
    if repeated := sorted(set(names[pd.Index(names).duplicated()])):
        raise InputError(f"A list has several elements of one name: {examples(repeated)}. Give each its own name.")
    return dict(zip(names, items, strict=True))


def _table(record: Record) -> pd.DataFrame:
    columns = {position: to_python(column) for position, column in enumerate(record["columns"])}
    table = pd.DataFrame(columns, index=pd.RangeIndex(record["n_rows"][0]), copy=False)
    table.columns = pd.Index(record["names"])
    if record["row_names"] is not None:
        table.index = pd.Index(record["row_names"])
    return table


def _values(record: Record) -> Any:
    """R's genes × samples, stored by column, is samples × genes stored by row."""
    shape = tuple(record["dim"][::-1])
    if "values" in record:
        values = record["values"]
        return (values if isinstance(values, np.ndarray) else values.to_numpy("f8", na_value=np.nan)).reshape(shape)
    from scipy.sparse import csr_matrix

    return csr_matrix((record["x"], record["i"], record["p"]), shape=shape)


def _matrix(record: Record) -> pd.DataFrame:
    return pd.DataFrame(_values(record).T, index=record["row_names"], columns=record["column_names"], copy=False)


def _annotated(matrix: Record, features: pd.DataFrame, samples: pd.DataFrame, **content: Any) -> "AnnData":
    from anndata import AnnData

    def named(table: pd.DataFrame, names: Any, size: int) -> pd.DataFrame:
        labels = [str(i + 1) for i in range(size)] if names is None else [name or "" for name in names]
        table = table.loc[:, ~table.columns.duplicated()]
        return table.set_axis(labels) if len(table.columns) else pd.DataFrame(index=labels)

    var = named(features, matrix["row_names"], matrix["dim"][0])
    obs = named(samples, matrix["column_names"], matrix["dim"][1])
    with warnings.catch_warnings():
        # The readers deal with repeated names, and say what they did.
        warnings.filterwarnings("ignore", "(Variable|Observation) names are not unique")
        return AnnData(obs=obs, var=var, **content)


def _assays(record: Record) -> "AnnData":
    layers = {name: _values(assay) for name, assay in zip(record["names"], record["assays"], strict=True)}
    features, samples = _table(record["features"]), _table(record["samples"])
    return _annotated(record["assays"][0], features, samples, X=layers[record["main"][0]], layers=layers)


def _maf(record: Record) -> pd.DataFrame:
    rows = _table(record["rows"])
    rows.attrs = {"samples": record["samples"].tolist(), "clinical": to_python(record["clinical"])}
    return rows


def result_of(run: dict[str, Any], tables: dict[str, pd.DataFrame]) -> Result:
    if run["format_version"] > FORMAT_VERSION:
        raise InputError(f"This result has format {run['format_version']}, from a later genesift. Upgrade genesift.")
    return RESULT_TYPES[run["method"]](run=run, **tables)


def _cohorts(record: Record) -> CohortResults:
    tables = to_python(record["tables"])
    failed = {row.cohort: row.error for row in tables.pop("cohorts").itertuples() if row.error}
    return CohortResults(to_python(record["results"]), failed=failed, compare=tables.copy)


def _failure(record: Record) -> None:
    raise InputError(record["message"][0])


_BUILDERS: dict[str, Callable[[Record], Any]] = {
    "scalar": _scalar,
    "vector": _vector,
    "factor": _factor,
    "list": _list,
    "table": _table,
    "matrix": _matrix,
    "sparse": lambda record: _annotated(record, pd.DataFrame(), pd.DataFrame(), X=_values(record)),
    "assays": _assays,
    "maf": _maf,
    "result": lambda record: result_of(to_python(record["run"]), to_python(record["tables"])),
    "cohorts": _cohorts,
    "failure": _failure,
}
