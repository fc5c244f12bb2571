"""Each set's activity: the weighted mean of its known genes' z-scores, in standard deviations over all samples."""

from functools import partial

import numpy as np
from scipy import sparse

from genesift.methods.coca.kernels.profiles import inverse
from genesift.methods.coca.kernels.ranking import KnownSet
from genesift.methods.coca.kernels.regression import standardised

from .blocks import Block, as_table
from .design import Design
from .preparation import Prepared
from .trend import fill_missing, over_columns


def activities(data: Prepared, design: Design, sets: list[KnownSet]) -> np.ndarray:
    """Sets × samples, less the part of the covariates. What the conditions explain stays in."""
    trend = design.trend
    sizes, level = np.array([len(group.samples) for group in trend.groups]), trend.level
    # Missing values must not borrow their condition's mean, which would make a difference look surer than it is.
    fitted = np.vstack([np.tile(level, (len(sizes), 1)), trend.coefficients[len(sizes) :]])
    # Sets × columns, each gene divided by its spread.
    scale = inverse(np.sqrt(trend.scatter + sizes @ (np.array([group.mean for group in trend.groups]) - level) ** 2))
    genes = np.concatenate([each.genes for each in sets])
    weights = np.concatenate([each.weights / np.abs(each.weights).max() for each in sets]) * scale[genes]
    starts = np.cumsum([0, *(len(each.genes) for each in sets)])
    by_set = sparse.csr_array((weights, data.usable[genes], starts), (len(sets), len(data.blocks.columns)), np.float32)
    by_set.sort_indices()

    sums = np.empty((len(sets), len(data.samples)))
    work = partial(_weighted_sums, by_set=by_set, fitted=over_columns(data, fitted))
    for part, found in data.blocks.map(work, "Measuring activity", trend.design):
        sums[:, part] = found
    for row in sums:
        row[:] = standardised(design.without_covariates(row))
    return sums


def _weighted_sums(block: Block, design: np.ndarray, by_set: sparse.csr_array, fitted: np.ndarray) -> np.ndarray:
    fill_missing(block, design, fitted)
    return as_table(by_set @ block.T)
