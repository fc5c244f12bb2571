"""The door between R and the engine. It converts and presents; the statistics are elsewhere.

    r/extract.R -> wire -> incoming.py -> the engine -> outgoing.py -> wire -> r/restore.R

The R package comes in through job.py. Python reaches R through session.py.
"""

import os
import sys
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Literal

from ..errors import InputError

if TYPE_CHECKING:
    from anndata import AnnData

What = Literal["mutations", "expression", "gene_sets", "table"]

R_SUFFIXES = (".rds", ".rda", ".rdata")

# In a call from R, R has opened its own files already.
serving_r = ContextVar("serving_r", default=False)


def from_r(value: Any, what: What) -> Any:
    """An rpy2 object, or the object in an .rds or .rda file, as the readers take it. Anything else is unchanged."""
    if isinstance(value, dict) and any(map(_is_from_r, value.values())):
        return {name: from_r(item, what) for name, item in value.items()}
    if isinstance(value, list | tuple) and any(map(_is_from_r, value)):
        items = [from_r(item, what) for item in value]
        return items[0] if len(items) == 1 and what == "mutations" else items
    if not _is_from_r(value):
        return value
    from . import session

    return session.read_object(value, what) if _is_rpy2(value) else session.read_file(value, what)


def to_anndata(source: Any) -> "AnnData":
    """Convert a maftools MAF, an ExpressionSet, a SummarizedExperiment or a matrix to samples × genes.

    Parameters
    ----------
    source
        An rpy2 object, or the path of an .rds or .rda file.

    Returns
    -------
    For a MAF, what `read_maf` gives. Otherwise each assay is a layer, and X is logcounts, exprs or else the first
    assay. The annotation of features is in var, and that of samples in obs.
    """
    from anndata import AnnData
    from pandas import DataFrame
    from pandas.api.types import is_numeric_dtype

    value = from_r(source, "expression")
    if isinstance(value, DataFrame) and "samples" in value.attrs:
        from ..io.mutations import read_maf

        return read_maf(value)
    if isinstance(value, DataFrame) and all(map(is_numeric_dtype, value.dtypes)):
        return AnnData(value.rename(index=str, columns=str).T)
    if not isinstance(value, AnnData):
        raise InputError("Only R's MAF, ExpressionSet, SummarizedExperiment and matrices convert to AnnData.")
    return value


def to_r(value: Any, container: str = "SummarizedExperiment") -> Any:
    """Convert a result, an AnnData or a table to an rpy2 object.

    Parameters
    ----------
    value
        A result becomes the object that the R package returns, and a DataFrame a data.frame.
    container
        What an AnnData becomes, as genes × samples: SummarizedExperiment (X and every layer), ExpressionSet or
        matrix (X alone).
    """
    from . import session

    return session.make_object(value, container)


def _is_from_r(value: Any) -> bool:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value).lower().endswith(R_SUFFIXES) and not serving_r.get()
    return _is_rpy2(value)


def _is_rpy2(value: Any) -> bool:
    interface = sys.modules.get("rpy2.rinterface")
    return interface is not None and isinstance(value, interface.Sexp)
