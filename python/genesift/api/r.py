"""R's containers to AnnData, and back."""

from typing import TYPE_CHECKING, Literal

from anndata import AnnData
from pandas import DataFrame
from pandas.api.types import is_numeric_dtype

from genesift.bridge import session
from genesift.core.data import Expression
from genesift.core.errors import InputError
from genesift.door import door
from genesift.results import Result

from .reading import read_maf

if TYPE_CHECKING:
    from rpy2.rinterface import Sexp as RObject


@door
def to_anndata(source: Expression) -> AnnData:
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
    if isinstance(source, DataFrame) and "samples" in source.attrs:
        return read_maf(source)
    if isinstance(source, DataFrame) and all(map(is_numeric_dtype, source.dtypes)):
        return AnnData(source.rename(index=str, columns=str).T)
    if not isinstance(source, AnnData):
        raise InputError("Only R's MAF, ExpressionSet, SummarizedExperiment and matrices convert to AnnData.")
    return source


def to_r(
    value: Result | AnnData | DataFrame,
    container: Literal["SummarizedExperiment", "ExpressionSet", "matrix"] = "SummarizedExperiment",
) -> "RObject":
    """Convert a result, an AnnData or a table to an rpy2 object.

    Parameters
    ----------
    value
        A result becomes the object that the R package returns, and a DataFrame a data.frame.
    container
        What an AnnData becomes, as genes × samples: SummarizedExperiment (X and every layer), ExpressionSet or
        matrix (X alone).
    """
    return session.make_object(value, container)
