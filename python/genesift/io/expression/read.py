"""Expression, from any source, as an AnnData of samples × genes."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.h5ad import check_layer, layer_of, read_layer, sliceable
from genesift.io.options import ExpressionOptions
from genesift.io.samples import annotation
from genesift.io.tables.axis_names import check_genes, real_samples
from genesift.io.tables.files import as_path, extension, is_path
from genesift.io.tables.frame_table import ANNDATA, IN_MEMORY, is_frame
from genesift.io.tables.headings import distinct_names
from genesift.io.tables.matrix import Matrix, frame_matrix
from genesift.io.tables.numbers import typed
from genesift.io.tables.text import as_index, as_names

from .files import read_expression_file
from .probes import gene_names, one_row_each


def read_expression(source: Any, options: ExpressionOptions) -> AnnData:
    """The chosen values, with samples and genes in the input's order and one column for each gene.

    X stays sparse or lazy, and is copied only if something is left out. var["row"] is a gene's place in the input.
    """
    account = Account()
    if isinstance(source, AnnData):
        return _from_annotated(ANNDATA, *layer_of(source, options["layer"]), options, account)
    if extension(source) == ".h5ad":
        return _from_annotated(
            str(source), *read_layer(as_path(source), options["layer"], options["lazy"]), options, account
        )
    if not is_frame(source) and not is_path(source):
        raise InputError(
            "Expression must be a file, a DataFrame or an AnnData, with the names of genes and samples; "
            f"this {type(source).__name__} is none of them."
        )
    check_layer(options["layer"], True, (), False)
    if is_frame(source):
        return _from_matrix(frame_matrix(source, options["decimal"], as_sparse=False), {}, options, account)
    return _from_matrix(*read_expression_file(as_path(source), options["decimal"], account), options, account)


def _from_matrix(matrix: Matrix, of_columns: dict[str, Any], options: ExpressionOptions, account: Account) -> AnnData:
    if matrix.has_genes_in_columns(options["genes_in"]):
        obs = annotation({column.name: typed(column) for column in matrix.side.get_columns()[1:]}, len(matrix.rows))
        return _checked(matrix.name, matrix.values, matrix.rows, obs, matrix.columns.to_frame("gene"), options, account)
    obs = annotation(of_columns, len(matrix.columns))
    return _checked(matrix.name, matrix.values.T, matrix.columns, obs, matrix.side, options, account)


def _from_annotated(
    name: str, values: Any, obs: Any, var: Any, options: ExpressionOptions, account: Account
) -> AnnData:
    # anndata's read_lazy leaves the annotation on disk too.
    obs, var = (table.to_memory() if hasattr(table, "to_memory") else table for table in (obs, var))
    if options["genes_in"] == "rows":
        values, obs, var = values.T, var, obs
    text = [column for column in var if var[column].dtype.kind not in "fb" or column == options["gene_column"]]
    headings = distinct_names([str(var.index.name or "var_names"), *map(str, text)])
    cells = [as_names(column) for column in (var.index, *(var[column] for column in text))]
    side = pl.DataFrame(dict(zip(headings, cells, strict=True)))
    return _checked(name, values, as_names(obs.index), obs, side, options, account)


def _checked(
    name: str,
    values: Any,
    samples: pl.Series,
    obs: pd.DataFrame,
    side: pl.DataFrame,
    options: ExpressionOptions,
    account: Account,
) -> AnnData:
    if np.dtype(values.dtype).kind not in "biuf":
        raise InputError(f"{name} holds values of type {values.dtype}. Convert them to numbers.")
    keep = real_samples(samples, name, account, "expression")
    if isinstance(values, np.ndarray) and values.dtype.kind == "f" and values.size:
        empty = keep & np.isnan(np.fmax.reduce(values, axis=1))
        account.leave_out("expression", "samples", "no values", empty.sum(), samples.filter(empty))
        keep &= ~empty
    if not keep.all():
        values, samples, obs = values[np.flatnonzero(keep)], samples.filter(keep), obs[keep]
    genes = gene_names(side, options)
    check_genes(genes, name)
    rows = one_row_each(values, genes, side.to_series(0), account, in_memory=name in IN_MEMORY)
    if not len(rows) or not len(samples):
        raise InputError(
            f"{name} has {len(samples):,} samples with values and {len(rows):,} named genes. Its rows are "
            f"{examples(side.to_series(0).drop_nulls()) or 'nameless'}. "
            "If another column names the genes, set `gene_column`."
        )
    if len(rows) < len(genes):
        values, genes = sliceable(values)[:, rows], genes[rows]
    _check_finite(name, values, samples, genes)
    var = pd.DataFrame({"row": rows}, index=as_index(genes))
    obs = obs.set_axis(as_index(samples))
    return AnnData(values, obs, var, uns={"account": account.table()})


def _check_finite(name: str, values: Any, samples: pl.Series, genes: pl.Series) -> None:
    """Values on disk are left to the engine, which passes over them anyway."""
    stored = values.data if sparse.issparse(values) else values
    if not isinstance(stored, np.ndarray) or stored.dtype.kind != "f" or not stored.size:
        return
    if np.isinf(np.fmin.reduce(stored, axis=None)) or np.isinf(np.fmax.reduce(stored, axis=None)):
        rows, columns = (abs(values) == np.inf).nonzero()
        raise InputError(
            f"{name} has infinite values ({len(rows):,}), such as for gene {genes[int(columns[0])]} in sample "
            f"{samples[int(rows[0])]}. The logarithm of 0 gives them: take log2(x + 1), or give the values unlogged."
        )
