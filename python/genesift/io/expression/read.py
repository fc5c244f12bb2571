"""Expression, from any source, as an AnnData of samples × genes."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.genes.go import go_sets, names_go_sets
from genesift.io.gene_sets import WeightedSets, check_not_row_numbers, read_weighted_sets
from genesift.io.h5ad import Layer, check_layer, layer_of, read_layer, sliceable
from genesift.io.options import ExpressionOptions
from genesift.io.samples import annotation, read_by_sample
from genesift.io.tables.axis_names import check_genes, real_samples
from genesift.io.tables.files import as_path, extension, is_path
from genesift.io.tables.frame_table import ANNDATA, IN_MEMORY, is_frame
from genesift.io.tables.headings import distinct_names
from genesift.io.tables.matrix import frame_matrix
from genesift.io.tables.numbers import typed_columns
from genesift.io.tables.text import as_index, as_names

from .files import read_expression_file
from .foreign_columns import without_foreign_columns
from .probes import gene_names, one_row_each

# Enough of a collection's genes to show which names the data shares with it.
_SAMPLED_KNOWN = 500
_NO_GENES = pl.Series(dtype=pl.String)


def read_with_sets(source: Any, gene_sets: Any, options: ExpressionOptions) -> tuple[AnnData, WeightedSets]:
    """Expression and the user's or the built-in sets, each read in the light of the other, with one account."""
    account = Account()
    sets = read_weighted_sets(go_sets(gene_sets) if names_go_sets(gene_sets) else gene_sets, account)
    known = pl.Series(list(set().union(*sets.values())), dtype=pl.String).sort()
    adata = read_expression(source, options, known.gather_every(len(known) // _SAMPLED_KNOWN + 1), account)
    check_not_row_numbers(gene_sets, known, adata.var_names)
    return adata, sets


def read_expression(
    source: Any, options: ExpressionOptions, known: pl.Series = _NO_GENES, more: Account | None = None
) -> AnnData:
    """The chosen values, with samples and genes in the input's order and one column for each gene.

    X stays sparse or lazy, and is copied only if something is left out. var["row"] is a gene's place in the input,
    and uns["raw_genes"] lists those of a raw that was not used. `known` genes show where the data has its own.
    """
    account, layer = Account(), "raw" if options["use_raw"] else options["layer"]
    if options["use_raw"] and options["layer"] is not None:
        raise InputError("`use_raw` and `layer` both say which values to read. Set only one.")
    if isinstance(source, AnnData):
        adata = _from_layer(ANNDATA, layer_of(source, layer), options, known, account)
    elif extension(source) == ".h5ad":
        adata = _from_layer(str(source), read_layer(as_path(source), layer, options["lazy"]), options, known, account)
    elif is_frame(source) or is_path(source):
        check_layer(layer, True, (), False)
        adata = _from_table(source, options, known, account)
    else:
        raise InputError(
            "Expression must be a file, a DataFrame or an AnnData, with the names of genes and samples; "
            f"this {type(source).__name__} is none of them."
        )
    if options["clinical"] is not None:
        clinical = read_by_sample(options["clinical"], list(adata.obs_names), "clinical", account)
        adata.obs = adata.obs.drop(columns=list(clinical), errors="ignore").join(clinical)
    adata.uns.update(account.include(more or Account()).tables())
    return adata


def _side_of_genes(known: pl.Series, rows: pl.Series, columns: pl.Series) -> str | None:
    """The side that alone has some of the known genes, as written. Numbers may be anything."""
    words = known.filter(~known.str.contains(r"^\d+$"))
    in_rows, in_columns = (words.is_in(names.implode()).sum() > 1 for names in (rows, columns))
    return None if in_rows == in_columns else "rows" if in_rows else "columns"


def _from_table(source: Any, options: ExpressionOptions, known: pl.Series, account: Account) -> AnnData:
    if is_frame(source):
        matrix, of_columns = frame_matrix(source, options["decimal"], as_sparse=False), None
    else:
        matrix, of_columns = read_expression_file(as_path(source), options["decimal"], account)
    if matrix.has_genes_in_columns(options["genes_in"] or _side_of_genes(known, matrix.rows, matrix.columns)):
        obs = annotation(typed_columns(dict(list(matrix.side.to_dict().items())[1:])), len(matrix.rows))
        genes = matrix.columns.to_frame("gene")
        return _checked(matrix.name, matrix.values, matrix.rows, obs, genes, options, known, account)
    if of_columns is None and not options["all_columns"]:  # GCT and GEO say which columns are samples.
        matrix = without_foreign_columns(matrix, account)
    obs = annotation(of_columns or {}, len(matrix.columns))
    return _checked(matrix.name, matrix.values.T, matrix.columns, obs, matrix.side, options, known, account)


def _from_layer(name: str, layer: Layer, options: ExpressionOptions, known: pl.Series, account: Account) -> AnnData:
    # anndata's read_lazy leaves the annotation on disk too.
    obs, var = (table.to_memory() if hasattr(table, "to_memory") else table for table in (layer.obs, layer.var))
    values = layer.values
    if (options["genes_in"] or _side_of_genes(known, as_names(obs.index), as_names(var.index))) == "rows":
        values, obs, var = values.T, var, obs
    text = [column for column in var if var[column].dtype.kind not in "fb" or column == options["gene_column"]]
    headings = distinct_names([str(var.index.name or "var_names"), *map(str, text)])
    cells = [as_names(column) for column in (var.index, *(var[column] for column in text))]
    side = pl.DataFrame(dict(zip(headings, cells, strict=True)))
    adata = _checked(name, values, as_names(obs.index), obs, side, options, known, account)
    if layer.raw_genes:
        adata.uns["raw_genes"] = layer.raw_genes
    return adata


def _checked(
    name: str,
    values: Any,
    samples: pl.Series,
    obs: pd.DataFrame,
    side: pl.DataFrame,
    options: ExpressionOptions,
    known: pl.Series,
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
    genes = gene_names(side, options, known)
    check_genes(genes, name)
    rows = one_row_each(values, genes, side, account, in_memory=name in IN_MEMORY)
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
    return AnnData(values, obs, var)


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
