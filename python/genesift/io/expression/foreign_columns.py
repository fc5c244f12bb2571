"""Columns of numbers in an expression table that are no samples: positions, statistics, or other measures."""

import re
import warnings
from collections import Counter

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.io.tables.matrix import Matrix
from genesift.io.tables.numbers import LARGEST_LOG

# So many genes give a correlation to within 0.03, and below the fewest it is too uncertain to judge by.
_SAMPLED_GENES, _FEWEST_GENES = 1000, 50
# Annotation is joined to either end of a table, so of a wide one the ends are enough.
_COLUMNS_AT_EACH_END = 100
# Levels of expression correlate by 0.7 or more between any two tissues. Log ratios and single cells do not.
_SHARED_PROFILE = 0.5
# As shares of the usual correlation: below the first a column is unrelated, above the second a sample at any depth.
_UNRELATED, _CLOSELY_RELATED = 0.5, 0.8
# The spreads of samples that were measured alike differ by less.
_OTHER_SCALE = 10
_DEEPEST = np.log2(_OTHER_SCALE)
# Nearly every single cell has another whose distribution of values is closer than this.
_OTHER_DISTRIBUTION = 0.3
# The genes' levels span far more than their lengths do. On a log scale, no sample is narrower than this beside another.
_NARROWEST = 0.5
# Positions and statistics are hardly ever 0, flags aside. A single cell lacks far more of the genes.
_UNDETECTED = 0.1
# STAR's two strands add up to its unstranded count but for overlapping genes. Replicates differ by more.
_STRANDS_TOLERANCE = 0.1
# A summary of the samples is as like them as they are, so only its name shows it. Unless most columns are such.
_SUMMARY = re.compile(r"(?i)(\D*[_. ])?(means?|avg|average|median|sums?|sd|std|stdev|variance|rank)([_. ]\D*)?")
_MEASURE = r"(?i)(?:^|[^a-z])(tpm|[fr]pkm|cpm|count|numread|coverage)s?(?:$|[^a-z])"


def without_foreign_columns(matrix: Matrix, account: Account) -> Matrix:
    _check_one_measure(matrix)
    if not (foreign := _foreign_columns(matrix)).any():
        return matrix
    names = matrix.columns.filter(foreign)
    account.read("expression", "samples", len(names))
    account.leave_out("expression", "samples", "unlike the samples", len(names), names)
    warnings.warn(
        f"Columns of the expression table are left out, because they are unlike the samples: "
        f"{examples(names)}. If they are samples, set `all_columns`.",
        GenesiftWarning,
        stacklevel=2,
    )
    return Matrix(matrix.name, matrix.values[:, ~foreign], matrix.side, matrix.columns.filter(~foreign))


def _check_one_measure(matrix: Matrix) -> None:
    """Refuse a counting program's file of one sample, several measures side by side, and a long table."""
    measures = matrix.columns.str.extract(_MEASURE).str.to_lowercase().drop_nulls()
    if measures.n_unique() > 1 or _are_strands(matrix):
        raise InputError(
            f"The columns of {matrix.name} are different measures of one sample, or of each: "
            f"{examples(matrix.columns)}. Make a table with one column for each sample, all of one measure. "
            "If they are samples, set `all_columns`."
        )
    for column in matrix.side.get_columns()[1:]:
        for genes, samples in ((matrix.rows, column), (column, matrix.rows)):
            is_crossed = len(genes) == genes.n_unique() * samples.n_unique()
            if is_crossed and 1 < samples.n_unique() < genes.n_unique():
                raise InputError(
                    f"{matrix.name} has a row for each gene and each {samples.name} ({examples(samples.unique())}). "
                    "Pivot it to one row for each gene and one column for each sample."
                )


def _foreign_columns(matrix: Matrix) -> np.ndarray:
    """Which columns are unlike the others both in their values and in their names."""
    names = matrix.columns.fill_null("").to_list()
    foreign = np.zeros(len(names), bool)
    if len(names) < 3 or len(matrix.rows) < _FEWEST_GENES or not isinstance(matrix.values, np.ndarray):
        return foreign
    if set.intersection(*map(_forms, names)):
        return foreign
    is_summary = np.array([_SUMMARY.fullmatch(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)) is not None for name in names])
    foreign |= is_summary & (2 * is_summary.sum() < len(names))
    ends = [at for at in np.flatnonzero(~foreign) if min(at, len(names) - 1 - at) < _COLUMNS_AT_EACH_END]
    foreign[ends] = _unlike_the_others(pd.DataFrame(_some_genes(matrix)[:, ends]))
    usual = Counter(form for at in np.flatnonzero(~foreign) for form in _forms(names[at]))
    foreign[foreign] = [not any(usual[form] > 1 for form in _forms(names[at])) for at in np.flatnonzero(foreign)]
    return foreign


def _some_genes(matrix: Matrix) -> np.ndarray:
    """Chosen by name, so that the order of the rows does not matter."""
    return matrix.values[matrix.rows.arg_sort().to_numpy()[:: len(matrix.rows) // _SAMPLED_GENES + 1]]


def _unlike_the_others(values: pd.DataFrame) -> np.ndarray:
    values = values.where(np.isfinite(values))
    ranks = values.rank(pct=True).fillna(0.5)
    others = ranks.rsub(ranks.sum(axis=1), axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        likeness = ranks.corrwith(others).fillna(0)
        spread = values.std()
    # Up to half of the columns may be foreign, so the samples are the better half.
    usual = likeness.quantile(0.75)
    is_close = likeness > _CLOSELY_RELATED * usual if usual >= _SHARED_PROFILE else spread > 0
    scale = spread / spread[is_close].median()
    is_unlike = (scale < 1 / _OTHER_SCALE) | (scale > _OTHER_SCALE)
    if usual >= _SHARED_PROFILE:
        is_unlike = ~is_close & spread.notna() & (is_unlike | (likeness < _UNRELATED * usual))
    # A cell of another type is unrelated too. But it lacks many genes, or is like one other cell, or is spread so.
    is_unlike &= ((values == 0).mean() < _UNDETECTED) | (values.nunique() == 2)
    ordered = {at: np.sort(column.dropna().to_numpy()) for at, column in values.items() if column.count()}
    samples = [at for at in ordered if not is_unlike[at]]
    for at in values.columns[is_unlike]:
        with np.errstate(invalid="ignore", divide="ignore"):
            # Among log ratios, a signed statistic goes with the samples too.
            is_related = ordered[at][0] >= 0 and (ranks[samples].corrwith(ranks[at]).abs() > _SHARED_PROFILE).any()
        is_unlike[at] = not is_related and not any(_are_spread_alike(ordered[at], ordered[each]) for each in samples)
    return is_unlike.to_numpy()


def _are_spread_alike(column: np.ndarray, sample: np.ndarray) -> bool:
    """As they are, or at another depth, which multiplies counts and shifts their logarithms. Both are sorted."""
    ours, theirs, versions = np.median(column), np.median(sample), [column]
    if min(column[0], sample[0]) >= 0:
        is_logged = sample[-1] < LARGEST_LOG
        own_width, width = (np.std(each if is_logged else np.log1p(each)) for each in (column, sample))
        if own_width < _NARROWEST * width:
            return False
        if min(ours, theirs) > 0 and abs(ours - theirs if is_logged else np.log2(ours / theirs)) < _DEEPEST:
            versions.append(column - ours + theirs if is_logged else column * theirs / ours)
    return any(_distance(each, sample) <= _OTHER_DISTRIBUTION for each in versions)


def _distance(first: np.ndarray, second: np.ndarray) -> float:
    """Kolmogorov's, between two sorted arrays."""
    both = np.concatenate([first, second])
    ours, theirs = (np.searchsorted(each, both, "right") / len(each) for each in (first, second))
    return abs(ours - theirs).max()


def _forms(name: str) -> set[str]:
    """What the names in a series of samples share: the start up to a number, or the shape of a barcode."""
    return {re.sub(r"\d.*", "0", name), re.sub(r"[A-Z\d]", "X", name) if len(name) > 3 else name}


def _are_strands(matrix: Matrix) -> bool:
    """Whether the columns are STAR's three counts, with at most GDC's three normalised ones."""
    if not 3 <= len(matrix.columns) <= 6 or not isinstance(matrix.values, np.ndarray):
        return False
    both, first, second = _some_genes(matrix)[:, :3].T
    counted = both > 0
    if counted.sum() < _FEWEST_GENES or (both % 1).any():
        return False
    return bool(np.median(abs(first + second - both)[counted] / both[counted]) < _STRANDS_TOLERANCE)
