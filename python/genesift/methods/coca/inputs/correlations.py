"""What the test of change reads from the data: each gene's tempered residuals, and their correlation with signals."""

from functools import partial

import numpy as np
from scipy import sparse

from genesift.core.threads import pieces
from genesift.methods.coca.kernels.batches import Grid
from genesift.methods.coca.kernels.filters import tempered, unit_rows
from genesift.methods.coca.kernels.profiles import inverse

from .blocks import BLOCK_VALUES, Block, as_table
from .preparation import Prepared
from .trend import Trend

# Values whose spread is a smaller share of their size differ by rounding alone.
CONSTANT = 1e-5


class Residuals:
    """Each gene less its trend, in standard deviations of its condition, with outlying values damped."""

    def __init__(self, data: Prepared, trend: Trend) -> None:
        self._data, self._trend, self._conditions = data, trend, data.conditions
        variances = np.array([group.variance for group in data.groups])
        left = trend.scatter / np.dot([len(group.samples) for group in data.groups], variances)
        self._scales = inverse(np.sqrt(variances * left)).astype(np.float32)

    def table(self, genes: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """Genes × samples."""
        values, fitted = self._data.dense(genes, samples).T, self._trend.coefficients[:, genes]
        scales = self._scales[:, genes][self._conditions[samples]]
        return _residuals(values, self._trend.design[samples], fitted, scales).T

    def correlations(self, signals: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """Signals × genes, in `samples` of one condition. It costs a pass over them."""
        # Less its first value, a constant signal is exactly 0.
        data, signals = self._data, signals.take(samples, axis=1) - signals[:, samples[:1]]
        signals = unit_rows(signals - signals.mean(axis=1, keepdims=True))
        fitted, scale = self._trend.coefficients, self._scales[self._conditions[samples[0]]]
        work = partial(_products, usable=data.usable, fitted=fitted, scale=scale)
        products, moments = np.zeros((len(signals), len(data.genes)), np.float32), np.zeros((2, len(data.genes)))
        along = (self._trend.design[samples], signals.T)
        for _, (more_products, more_moments) in data.blocks_of(samples).map(work, "Comparing conditions", *along):
            products += more_products
            moments += more_moments
        sums, squares = moments
        scatter = squares - sums**2 / len(samples)
        products *= inverse(np.sqrt(np.where(scatter > CONSTANT * squares, scatter, 0))).astype(np.float32)
        return products


def _residuals(values: np.ndarray, design: np.ndarray, fitted: np.ndarray, scale: np.ndarray) -> np.ndarray:
    values -= design @ fitted
    values[np.isnan(values)] = 0
    values *= scale
    return tempered(values)


def _products(
    block: Block, design: np.ndarray, signals: np.ndarray, usable: np.ndarray, fitted: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A sparse block becomes a table a few rows at a time."""
    block = block[:, usable].tocsr() if sparse.issparse(block) else block.take(usable, axis=1)
    products, moments = np.zeros((signals.shape[1], block.shape[1]), np.float32), np.zeros((2, block.shape[1]))
    for part in pieces(block.shape[0], BLOCK_VALUES // block.shape[1] + 1):
        values = _residuals(as_table(block[part]), design[part], fitted, scale)
        products += Grid(values.T).products(signals[part].T)
        moments += values.sum(axis=0), np.einsum("ij,ij->j", values, values)
    return products, moments
