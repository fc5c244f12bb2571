"""Mutations, from any source, as a sparse AnnData of samples × genes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import USED, Account
from genesift.core.errors import InputError, examples
from genesift.core.options import with_fallbacks
from genesift.core.progress import track
from genesift.io.h5ad import read_h5ad
from genesift.io.options import MutationOptions
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.files import as_path, extension, is_path
from genesift.io.tables.frame_table import FrameTable, is_frame
from genesift.io.tables.headings import find, key
from genesift.io.tables.matrix import frame_matrix, read_matrix

from . import maf
from . import matrix as mutation_matrix
from .cohorts import own_spellings, settled
from .folders import mutation_files, sample_names
from .maf_columns import MutationRows, is_maf_header
from .studies import with_study_files

# What vcf2maf, Funcotator and variant callers write when they are not told the sample's name.
_PLACEHOLDERS = {"unknown", "tumor", "tumour", "sample", "none", ""}


def read_mutations(source: Any, options: MutationOptions, sample_columns: Sequence[str] = ()) -> AnnData:
    """As `read_maf`. `sample_columns` hold one value for each sample, and go to obs."""
    account = Account()
    if extension(source) == ".h5ad":
        source = read_h5ad(as_path(source))
    if isinstance(source, AnnData):
        adata = mutation_matrix.from_anndata(source, options, account)
    elif is_frame(source):
        adata = _from_frame(source, options, sample_columns, account)
        # An R object brings its cohort and its annotation along.
        brought: Any = getattr(source, "attrs", {})
        options = with_fallbacks(options, {name: brought.get(name) for name in ("samples", "clinical")})
    else:
        files = mutation_files(_paths(source), account)
        adata, samples = _from_files(files, options, sample_columns, account)
        options = with_study_files(dict(zip(files, samples, strict=True)), options)
    _check_not_empty(adata, account)
    adata = settled(adata, options, account)
    for name in sample_columns:
        if (at := find(list(map(str, adata.obs)), name)) is None:
            raise InputError(
                f"Neither the mutations nor `clinical` has a column {name}. The samples have "
                f"{examples(adata.obs, 12) or 'no annotation'}. Check its spelling."
            )
        adata.obs = adata.obs.rename(columns={adata.obs.columns[at]: name})
    adata.uns.update(account.tables())
    return adata


def _paths(source: Any) -> list[Path]:
    sources = list(source) if isinstance(source, Iterable) and not is_path(source) else [source]
    if not sources or not all(map(is_path, sources)):
        raise InputError(
            "Mutations must be files, a folder, a DataFrame or an AnnData, with the names of genes and samples; "
            f"this {type(source).__name__} is none of them."
        )
    return [as_path(each) for each in sources]


def _from_frame(frame: Any, options: MutationOptions, sample_columns: Sequence[str], account: Account) -> AnnData:
    if isinstance(frame, pd.DataFrame) and frame.attrs:
        frame = pd.DataFrame(frame, copy=False)  # pandas would copy the attrs with every column.
    table = FrameTable(frame)
    if not is_maf_header(table.header):
        return mutation_matrix.from_matrix(frame_matrix(frame, options["decimal"], as_sparse=True), options, account)
    rows = MutationRows(options, sample_columns)
    rows.add(table)
    table.count(account, "mutations")
    return _from_rows(rows, [], [], options, account)[0]


def _from_files(
    files: list[Path], options: MutationOptions, sample_columns: Sequence[str], account: Account
) -> tuple[AnnData, list[list[str]]]:
    """The cohort, and each file's samples."""
    names, rows, declared = sample_names(files), MutationRows(options, sample_columns), []
    named = zip(files, names, strict=True)
    for file, name in track(named, "Reading files", len(files)) if len(files) > 1 else named:
        table = FileTable(file, is_maf_header)
        if table.preamble and table.preamble[0][0].startswith("##fileformat=VCF") and "INFO" in table.header:
            raise InputError(f"{file} is a VCF. Annotate it first, with vcf2maf, Funcotator, VEP or ANNOVAR.")
        if len(files) == 1 and not is_maf_header(table.header):
            matrix = read_matrix(table, options["decimal"], as_sparse=True)
            table.count(account, "mutations")
            adata = mutation_matrix.from_matrix(matrix, options, account)
            return adata, [list(adata.obs_names)]
        rows.add(table, name)
        table.count(account, "mutations")
        for line in map(" ".join, table.preamble):
            declared += line.split()[1:] if line.startswith("#sequenced_samples:") else []
    return _from_rows(rows, names, declared, options, account)


def _from_rows(
    rows: MutationRows, names: list[str], declared: list[str], options: MutationOptions, account: Account
) -> tuple[AnnData, list[list[str]]]:
    sizes, (columns, texts) = rows.sizes(), rows.columns()
    spellings = columns["sample"].names.to_list()
    tables = np.split(columns["sample"].codes, np.cumsum(sizes)[:-1])
    samples = [{spellings[code] for code in pd.unique(codes)} - {None} for codes in tables]
    for found in samples:
        if len(found) > 1 and (pooled := found & {"__UNKNOWN__", "TUMOR"}):
            raise InputError(
                f"Among named samples are mutations of {min(pooled)}, a placeholder that may stand for several. "
                "Name them, or give the original files and set `sample_from_file`."
            )
    declared = list(own_spellings(declared, set().union(*samples))) if declared else []
    if len(sizes) > 1:
        declared += _samples_of_empty_files(samples, sizes, names, options)
    return maf.from_columns(columns, texts, declared, rows.builds, options, account), list(map(sorted, samples))


def _samples_of_empty_files(
    samples: list[set[str]], sizes: list[int], names: list[str], options: MutationOptions
) -> list[str]:
    """Where each file is one sample, a file without rows is a sample without mutations."""
    n_files = Counter(sample for found in samples for sample in found)
    shared = [sample for sample, n in n_files.items() if n > 1 and (key(sample) in _PLACEHOLDERS or len(n_files) == 1)]
    nameless = not n_files and any(sizes)
    if shared or nameless:
        raise InputError(
            f"The files {f'share the sample name {shared[0]}' if shared else 'name no sample'}, so their samples "
            "cannot be told apart. If each file is one sample, set `sample_from_file`; otherwise correct the names."
        )
    one_each = all(len(found) <= 1 for found in samples) and set(n_files.values()) == {1}
    empty = [name for name, size in zip(names, sizes, strict=True) if not size]
    return empty if one_each or options["sample_from_file"] else []


def _check_not_empty(adata: AnnData, account: Account) -> None:
    if adata.n_obs and adata.n_vars:
        return
    table = account.table()
    lost = table[(table["outcome"] != USED) & (table["unit"] != "files")]
    reasons = [f"{n:,} {why}" + (f" ({names})" if names else "") for why, n, names in lost.iloc[:, 2:].to_numpy()]
    if not reasons:
        raise InputError("The mutations have a header but no rows. Check that they were saved or downloaded whole.")
    remedy = " To keep rejected rows, set `keep_filters`." * (maf.REJECTED in set(lost["outcome"]))
    raise InputError(
        f"No coding mutation of a named gene is left. Left out: {'; '.join(reasons)}. Check those columns.{remedy}"
    )
