"""COCA's simple rivals. They read and prepare expression exactly as COCA does."""

import logging
from collections.abc import Iterator
from typing import Unpack

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account, summarise
from genesift.core.data import Expression, GeneSets
from genesift.core.errors import InputError, examples
from genesift.core.fdr import benjamini_hochberg
from genesift.core.threads import pieces
from genesift.door import door
from genesift.io.expression.read import read_expression, read_with_sets
from genesift.methods.coca.inputs import Prepared, find_known, prepare, sample_labels, two_conditions

from . import expression_statistics as statistics
from .options import Labels, PcaOptions, RivalOptions, TimeOptions
from .scores import ranked

logger = logging.getLogger("genesift")

# Each pass over the data yields this many values, which are worked on in smaller blocks.
PASS_VALUES = 100_000_000
BLOCK_VALUES = 2_000_000


@door
def variance(expression: Expression, **options: Unpack[RivalOptions]) -> pd.DataFrame:
    """Rank genes by their variance over the samples.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score.
    """
    data = _prepare(read_expression(expression, options), options)
    scores = np.concatenate([statistics.variance(block) for block in _gene_blocks(data)])
    return ranked(pd.DataFrame({"gene": data.genes, "score": scores}))


@door
def pca_correlation(expression: Expression, gene_sets: GeneSets, **options: Unpack[PcaOptions]) -> pd.DataFrame:
    """Rank genes by their absolute correlation with the first principal component of each set's genes.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene_set, gene, rank, score, correlation, known.
    """
    adata, sets = read_with_sets(expression, gene_sets, options)
    data, account = _prepare(adata, options), Account()
    known = find_known(sets, data.genes, adata.var_names.to_numpy(), options["min_genes"], account)
    _log(account)
    patterns = np.column_stack([statistics.principal_component(data.dense(genes)) for genes in known.positions])
    correlations = np.vstack([statistics.correlation(block, patterns) for block in _gene_blocks(data)])
    tables = []
    names = known.table["gene_set"][known.table["skipped"] == ""]
    for genes, values in zip(known.positions, correlations.T, strict=True):
        table = pd.DataFrame({"gene": data.genes, "score": np.abs(values), "correlation": values})
        tables.append(ranked(table.assign(known=table.index.isin(genes))))
    stacked = pd.concat(tables, ignore_index=True)
    stacked.insert(0, "gene_set", names.array.repeat(len(data.genes)))
    return stacked


@door
def fold_change(expression: Expression, conditions: Labels, **options: Unpack[RivalOptions]) -> pd.DataFrame:
    """Rank genes by the size of their log fold change between two conditions.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score, log_fold_change: the second condition minus the first, in order of name or of category.
    """
    genes, (change, _) = _difference(expression, conditions, options)
    return ranked(pd.DataFrame({"gene": genes, "score": np.abs(change), "log_fold_change": change}))


@door
def sam(expression: Expression, conditions: Labels, **options: Unpack[RivalOptions]) -> pd.DataFrame:
    """Rank genes by the size of SAM's statistic between two conditions (Tusher et al. 2001).

    d = (mean₂ − mean₁) / (s + s₀), where s is the standard error of the difference, and s₀ is the quantile of s
    that makes the spread of d depend least on s. SAM's permutation FDR is not computed.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score, statistic: the second condition minus the first, in order of name or of category.
    """
    genes, difference = _difference(expression, conditions, options)
    d = statistics.moderated(difference)
    return ranked(pd.DataFrame({"gene": genes, "score": np.abs(d), "statistic": d}))


@door
def time_course(expression: Expression, times: Labels, **options: Unpack[TimeOptions]) -> pd.DataFrame:
    """Rank genes by how much better a curve over time fits them than a flat line: a baseline in the manner of EDGE.

    The curve is a natural cubic spline. Unlike EDGE, which resamples, the p-value is the F test's, so it assumes
    independent samples and normal residuals.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score (−log₁₀ p), statistic (F), pvalue, qvalue.
    """
    adata = read_expression(expression, options)
    time = _times(times, adata)
    data = _prepare(adata, options, pd.Series(pd.Categorical.from_codes(np.where(time.isna(), -1, 0), [""])))
    time = time[data.samples]
    df = min(options["spline_df"], time.nunique() - 1, len(time) - 2)
    if df < 1:
        raise InputError(f"A time course needs two times or more, and every sample has the time {time.iloc[0]:g}.")
    basis = statistics.natural_spline_basis(time.to_numpy(), df)
    f, pvalues = np.hstack([statistics.spline_test(block, basis) for block in _gene_blocks(data)])
    with np.errstate(divide="ignore"):
        table = pd.DataFrame({"gene": data.genes, "score": -np.log10(pvalues), "statistic": f, "pvalue": pvalues})
    # P-values underflow to 0 in large data sets, where F still tells genes apart.
    return ranked(table.assign(qvalue=benjamini_hochberg(pvalues)), then="statistic")


def _difference(
    expression: Expression, conditions: Labels, options: RivalOptions
) -> tuple[np.ndarray, statistics.Difference]:
    adata = read_expression(expression, options)
    data = _prepare(adata, options, two_conditions(conditions, adata))
    first, second = data.groups
    logger.info(
        f"Comparing {second.name} ({len(second.samples):,} samples) with {first.name} ({len(first.samples):,})."
    )
    parts = [statistics.difference(block[:, first.samples], block[:, second.samples]) for block in _gene_blocks(data)]
    return data.genes, statistics.Difference(*np.hstack(parts))


def _times(source: Labels, adata: AnnData) -> pd.Series:
    labels = sample_labels(source, adata)
    times = pd.to_numeric(labels.astype(object), errors="coerce").astype(float)
    if len(unread := labels[labels.notna() & ~np.isfinite(times)]):
        raise InputError(f"`times` must be plain numbers in one unit, not {examples(unread.unique())}.")
    return times


def _prepare(adata: AnnData, options: RivalOptions, conditions: pd.Series | None = None) -> Prepared:
    account = Account.of(adata.uns)
    data = prepare(adata, options, account, conditions)
    _log(account)
    return data


def _log(account: Account) -> None:
    for line in summarise(account.table()):
        logger.info(line)


def _gene_blocks(data: Prepared) -> Iterator[np.ndarray]:
    """Genes × samples, a few genes at a time, so that a sparse matrix is never dense as a whole."""
    n_samples = len(data.samples)
    for genes in pieces(len(data.genes), PASS_VALUES // n_samples):
        values = data.dense(genes)
        for block in pieces(len(values), BLOCK_VALUES // n_samples + 1):
            yield values[block].astype(float)
