"""The user's own coding lengths or passenger rates, as a background."""

from typing import Any

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.genes.background import CLASSES, Background
from genesift.io.tables.files import is_path
from genesift.io.tables.frame_table import as_frame
from genesift.io.tables.headings import find, find_gene
from genesift.io.tables.numbers import is_number
from genesift.io.tables.read import open_table, read_table

# One number for each gene explains less than the built-in table does.
DISPERSION = 0.25
MEDIAN_RESIDUES = 430
_VALUE_HEADINGS = ("rate", "cds_length", "coding_length", "length")


def read_gene_rates(source: Any, account: Account) -> Background:
    """From a file or table of genes and numbers, a Series or a mapping. Of a gene's transcripts the largest counts."""
    genes, given = _columns(source)
    values = pd.to_numeric(given, errors="coerce").to_numpy(float)
    if (wrong := (values < 0) | np.isinf(values) | (np.isnan(values) & given.notna().to_numpy())).any():
        raise InputError(f"`gene_rates` must be positive numbers. Correct those of {examples(genes[wrong])}.")
    usable = (values > 0) & genes.notna().to_numpy()
    rates = pd.Series(values[usable], genes[usable].astype(str)).groupby(level=0).max()
    if len(rates) < 2:
        raise InputError("`gene_rates` needs a positive length or rate for every sequenced gene, mutated or not.")
    account.read("gene rates", "rows", len(values))
    account.leave_out("gene rates", "rows", "no gene, or no positive value", (~usable).sum(), genes[~usable].dropna())
    account.leave_out("gene rates", "rows", "repeats a gene", usable.sum() - len(rates))
    relative = (rates / rates.median()).to_numpy()
    return Background(
        genes=rates.index.to_numpy(object),
        rates=np.repeat(relative[:, None], len(CLASSES), axis=1),
        variance=np.zeros(len(rates)),
        residues=MEDIAN_RESIDUES * relative,
        covariates=np.empty((len(rates), 0)),
        dispersion=DISPERSION,
    )


def _columns(source: Any) -> tuple[pd.Series, pd.Series]:
    source = as_frame(source, "gene", "rate")
    if is_path(source):
        source = open_table(source)
        if len(source.header) == 2 and is_number(source.header[1]):
            source.treat_header_as_row()
    table = read_table(source)
    if table.shape[1] == 1 or (table.index.dtype.kind not in "iu" and table.iloc[:, 0].dtype.kind in "iuf"):
        table = table.reset_index()
    header = [str(name) for name in table.columns]
    gene = find_gene(header) or 0
    value = 1 - gene if len(header) == 2 else find(header, *_VALUE_HEADINGS)
    if value is None:
        raise InputError(
            f"`gene_rates` needs a column of genes and one named rate or length. It has {examples(header)}."
        )
    return table.iloc[:, gene], table.iloc[:, value]
