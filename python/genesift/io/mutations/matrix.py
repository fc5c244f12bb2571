"""Mutation matrices, either way round, as an AnnData of samples × genes."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.errors import InputError
from genesift.io.options import MutationOptions
from genesift.io.samples import annotation
from genesift.io.tables.axis_names import check_genes, genes_are_second, real_samples, usable_genes
from genesift.io.tables.frame_table import ANNDATA, IN_MEMORY
from genesift.io.tables.matrix import Matrix, as_csr
from genesift.io.tables.numbers import typed
from genesift.io.tables.text import as_index, as_names

from .maf_columns import ANNOTATE

# Over fewer genes a sample can follow the totals by chance. A tally that is rounded to percents still reaches 0.995.
_FEWEST_TALLIED_GENES = 10
_LEAST_TALLY_CORRELATION = 0.995
# The longest gene has a few hundred mutations in the most mutated tumours.
_MOST_MUTATIONS = 1000
_CARRIED = ("mutations", "panels", "copy_number", "foreign_genome")


def from_matrix(matrix: Matrix, options: MutationOptions, account: Account) -> AnnData:
    _check_not_a_list(matrix)
    if matrix.has_genes_in_columns(options["genes_in"]):
        obs = annotation({column.name: typed(column) for column in matrix.side.get_columns()[1:]}, len(matrix.rows))
        return _checked(matrix.name, matrix.values, matrix.rows, matrix.columns, account, obs)
    return _checked(matrix.name, matrix.values.T, matrix.columns, matrix.rows, account)


def from_anndata(adata: AnnData, options: MutationOptions, account: Account) -> AnnData:
    """A checked copy. Stored mutations go with a removed sample, but not with a gene: the background needs them."""
    if adata.X is None:
        raise InputError("The AnnData has no X. Put the mutations there, as samples × genes.")
    samples, genes = as_names(adata.obs_names), as_names(adata.var_names)
    if options["genes_in"] == "rows" if options["genes_in"] else genes_are_second(genes, samples):
        return _checked(ANNDATA, as_csr(adata.X).T, genes, samples, account, adata.var)
    silent = as_csr(adata.layers["silent"]) if "silent" in adata.layers else None
    counted = Account()
    result = _checked(ANNDATA, as_csr(adata.X), samples, genes, counted, adata.obs, silent)
    result.uns.update({name: adata.uns[name] for name in _CARRIED if name in adata.uns})
    stored = adata.uns.get("account")
    if not isinstance(stored, pd.DataFrame) or "mutations" not in set(stored.get("input", ())):
        account.include(counted)
        return result
    account.include(Account.of(adata.uns))
    for unit, size in (("samples", result.n_obs), ("genes", result.n_vars)):
        change = size - account.used("mutations", unit)
        account.read("mutations", unit, max(change, 0))
        account.leave_out("mutations", unit, "removed after reading", max(-change, 0))
    if (rows := result.uns.get("mutations")) is not None:
        kept = rows["sample"].isin(result.obs_names)
        result.uns["mutations"] = rows[kept]
        gone = max(account.used("mutations", "rows") - kept.sum(), 0)
        account.leave_out("mutations", "rows", "removed after reading", gone, sorted(set(rows["sample"][~kept])))
    return result


def _check_not_a_list(matrix: Matrix) -> None:
    """Whatever its headings, a list of mutations shows in its alleles, or in labels that mostly repeat."""
    labels = matrix.rows.drop_nulls()
    # A few such letters may name groups of samples.
    has_alleles = any(cells.str.contains("^([ACGT]+|-)$").all() and cells.n_unique() > 3 for cells in matrix.side)
    if has_alleles or labels.n_unique() * 2 < len(labels):
        raise InputError(f"{matrix.name} has a row for each mutation, and is no matrix. {ANNOTATE}")


def _checked(
    name: str,
    values: Any,
    samples: pl.Series,
    genes: pl.Series,
    account: Account,
    obs: pd.DataFrame | None = None,
    silent: Any = None,
) -> AnnData:
    is_sample = real_samples(samples, name, account, "mutations")
    values = sparse.csr_array(values)
    tallies = _tallies(values, is_sample)
    account.leave_out("mutations", "samples", "a total, not a sample", len(tallies), samples.gather(tallies))
    rows = np.setdiff1d(np.flatnonzero(is_sample), tallies)
    rows = rows[samples.gather(rows).arg_sort().to_numpy()]
    check_genes(genes, name)
    account.read("mutations", "genes", len(genes))
    columns = np.flatnonzero(usable_genes(genes, account, "mutations", "genes", na_is_name=name in IN_MEMORY))
    samples, genes = samples.gather(rows), genes.gather(columns)
    distinct = genes.unique().sort()
    repeated = genes.filter(genes.is_duplicated()).unique().sort()
    account.leave_out("mutations", "genes", "repeated; the larger value is used", len(genes) - len(distinct), repeated)
    places = distinct.search_sorted(genes).to_numpy()

    def arranged(matrix: Any) -> sparse.csr_matrix:
        matrix = sparse.csr_matrix(matrix)[rows][:, columns]
        matrix.sum_duplicates()
        cells = matrix.tocoo()
        _check_values(name, cells, samples, genes)
        entries = pl.DataFrame({"row": cells.row, "column": places[cells.col], "value": cells.data})
        if len(repeated):
            entries = entries.group_by("row", "column").max()
        row, column, value = (each.to_numpy() for each in entries.filter(pl.col("value") > 0))
        return sparse.csr_matrix((value, (row, column)), shape=(len(rows), len(distinct)))

    obs = pd.DataFrame(index=rows) if obs is None else obs.iloc[rows]
    return AnnData(
        arranged(values),
        obs.set_axis(as_index(samples)),
        pd.DataFrame(index=as_index(distinct)),
        layers={} if silent is None else {"silent": arranged(silent)},
    )


def _tallies(values: sparse.csr_array, is_sample: np.ndarray) -> np.ndarray:
    """The rows that hold each gene's count or frequency in the other samples, under any name."""
    n_genes = np.diff(values.indptr)
    is_full = is_sample & (n_genes >= max(0.9 * n_genes.max(initial=0), _FEWEST_TALLIED_GENES))
    # A tally is not of 0 and 1, and a sample's counts do not follow the others' this closely.
    graded = [at for at in np.flatnonzero(is_full) if len(np.unique(values[[at]].data)) > 2]
    others = np.setdiff1d(np.flatnonzero(is_sample), graded)
    if not graded or len(others) <= len(graded):
        return np.array([], int)
    totals = [values[others].sum(axis=0), (values[others] > 0).sum(axis=0)]
    with np.errstate(invalid="ignore", divide="ignore"):
        agreement = np.corrcoef(totals, values[graded].toarray())[2:, :2]
    return np.array(graded)[(agreement > _LEAST_TALLY_CORRELATION).any(axis=1)]


def _check_values(name: str, cells: sparse.coo_matrix, samples: pl.Series, genes: pl.Series) -> None:
    faults = {
        "missing": (np.isnan(cells.data), "Write 0 for no mutation, and declare unsequenced genes with `panels`."),
        "infinite": (np.isinf(cells.data), "Write 0 for no mutation, and 1 or a count for a mutation."),
        "negative": (cells.data < 0, "A mutation matrix holds 0, 1 or counts, not expression or copy number."),
        "too large": (
            cells.data > _MOST_MUTATIONS,
            "A mutation matrix holds 0, 1 or counts: remove columns of positions or lengths. Expression counts are "
            "COCA's input.",
        ),
    }
    for fault, (found, remedy) in faults.items():
        if found.any():
            at = found.argmax()
            raise InputError(
                f"{name} has {fault} values ({found.sum():,}), such as for gene {genes[int(cells.col[at])]} in sample "
                f"{samples[int(cells.row[at])]}. {remedy}"
            )
